//! The pages for people: a gate's own, a run's, and the console. They are rendered here, with no outside assets.

mod audience;
mod chores;
mod desk;
mod ending;
mod gate;
mod live;
mod overview;
mod panels;
mod records;
mod routes;
mod run;
mod runs;
mod scripts;
mod sign_in;
mod timetable;
mod visit;
mod words;

pub use desk::Desk;
pub use gate::GatePages;
pub use panels::PanelSources;
pub use run::RunPages;
pub use sign_in::SignIns;
