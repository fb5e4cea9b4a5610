//! The one way to the page: a gesture reaches a driver only inside a [`Permit`], and only a [`Guard`]'s yes makes one.

use super::gesture::Gesture;
use crate::Result;
use crate::driver::Progress;
use async_trait::async_trait;
use std::{marker::PhantomData, ops::Deref};

/// Who wants a gesture.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Asker {
    /// An op, for what its caller has named.
    Op,
    /// The driver, as a part of another gesture: the click on an option, for one.
    Driver,
}

/// Decides what may reach a page. In a node, only the policy implements it.
#[async_trait]
pub trait Guard: Send + Sync {
    /// Fails unless `gesture` may be sent.
    async fn check(&self, gesture: &Gesture, asker: Asker, progress: &Progress) -> Result<()>;

    /// Fails if a gesture that has passed may no longer be sent. A driver can wait seconds for an element, and
    /// meanwhile a veto may come, or the page may stop being the one that was approved.
    async fn recheck(&self, gesture: &Gesture, asker: Asker) -> Result<()>;

    /// The input that the last `recheck` let pass has not reached the page, and may be tried again.
    fn came_to_nothing(&self) {}
}

/// A gesture that a guard has let pass. It reads as the gesture itself, which cannot be changed.
#[derive(Clone)]
pub struct Permit<'a, G> {
    gesture: G,
    asker: Asker,
    guard: &'a dyn Guard,
    progress: &'a Progress,
}

/// Proof that a permit still held a moment ago. A driver's lowest functions, which send the real input, take one.
pub struct Clearance<'a>(PhantomData<&'a ()>);

impl<'a, G: Clone + Into<Gesture>> Permit<'a, G> {
    /// Asks `guard` for a gesture of an op.
    pub async fn ask(guard: &'a dyn Guard, gesture: G, progress: &'a Progress) -> Result<Self> {
        guard.check(&gesture.clone().into(), Asker::Op, progress).await?;
        Ok(Self { gesture, asker: Asker::Op, guard, progress })
    }

    /// Asks the same guard for a gesture that the driver needs as a part of this one. The driver passes a refusal on
    /// as it is, after it has closed what it opened.
    pub async fn ask_for_part<H: Clone + Into<Gesture>>(&self, gesture: H) -> Result<Permit<'a, H>> {
        self.guard.check(&gesture.clone().into(), Asker::Driver, self.progress).await?;
        Ok(Permit { gesture, asker: Asker::Driver, guard: self.guard, progress: self.progress })
    }

    /// The last check, which a driver makes once the element is ready and just before it sends the input.
    pub async fn clear(&self) -> Result<Clearance<'_>> {
        self.guard.recheck(&self.gesture.clone().into(), self.asker).await?;
        if self.progress.left().is_zero() {
            return Err(self.progress.timed_out());
        }
        self.progress.sending();
        Ok(Clearance(PhantomData))
    }

    /// Gives the last clearance back: the element was not ready after all, and got nothing.
    pub fn came_to_nothing(&self) {
        self.guard.came_to_nothing();
    }

    /// The deadline of the op that the gesture belongs to.
    pub fn progress(&self) -> &'a Progress {
        self.progress
    }
}

impl<G> Deref for Permit<'_, G> {
    type Target = G;

    fn deref(&self) -> &G {
        &self.gesture
    }
}
