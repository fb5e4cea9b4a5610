//! The pages for people: a gate's own, a run's, and the console. They are rendered here, with no outside assets.

mod audience;
mod chores;
mod desk;
mod drafts;
mod ending;
mod gate;
mod kept;
mod lesson_pages;
mod lesson_view;
mod linked_run;
mod live;
mod operating;
mod overview;
mod routes;
mod runs;
mod scripts;
mod sign_in;
mod sources;
mod teaching;
mod timetable;
mod visit;
mod words;

pub use desk::Desk;
pub use drafts::Teaching;
pub use gate::GatePages;
pub use lesson_pages::LessonPages;
pub use linked_run::RunPages;
pub use sign_in::SignIns;
pub use sources::Sources;
