//! The pages for people: a gate's own, a run's, and the operator's console. They are rendered here, with no outside assets.

mod audience;
mod ending;
mod gate;
mod live;
mod overview;
mod panels;
mod run;
mod scripts;
mod visit;

pub use gate::GatePages;
pub use overview::Overview;
pub use panels::PanelSources;
pub use run::RunPages;
