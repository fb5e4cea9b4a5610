//! The pages for people: a gate's own, a run's, and the console. They are rendered here, with no outside assets.

mod drafts;
mod gate;
mod lesson_view;
mod linked_run;
mod scripts;
mod sign_in;
mod signed_in;
mod visit;
mod words;

pub use drafts::Teaching;
pub use gate::lesson_pages::LessonPages;
pub use gate::page::GatePages;
pub use linked_run::RunPages;
pub use sign_in::SignIns;
pub use signed_in::shared::ConsolePages;
pub use signed_in::sources::Sources;
