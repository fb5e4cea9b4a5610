//! The pages for people: a gate's own, and the operator's console. They are rendered here, with no outside assets.

mod gate;
mod live;
mod overview;
mod panels;
mod visit;

pub use gate::GatePages;
pub use overview::Overview;
pub use panels::PanelSources;
