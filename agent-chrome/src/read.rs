//! Reads a page across its frames, a budget at a time. A cursor continues the same walk, so no piece is read twice.

use super::Running;
use super::locate::{FRAME_LIMIT, unless_replaced};
use super::settle::Shown;
use super::state::{Handle, World};
use agent_spi::driver::{Chunk, Scope};
use agent_spi::ops::Budget;
use agent_spi::{ErrorCode, Result};
use serde::Deserialize;
use serde_json::json;
use std::sync::Arc;

const DEFAULT_CHARS: usize = 12_000;

/// A walk that a cursor can continue.
#[derive(Default)]
pub struct Reading {
    plain: bool,
    find: Option<String>,
    /// The frames being read, the innermost last.
    worlds: Vec<Arc<World>>,
    /// What the innermost frame gave as it was entered.
    first: Option<Piece>,
    unsent: String,
    /// The cursor that continues it.
    next: String,
    /// The piece before, for a caller who asks for it again.
    last: Option<(String, Chunk)>,
}

#[derive(Deserialize)]
struct Piece {
    text: String,
    done: bool,
    frame: Option<u32>,
    page: Shown,
}

impl Running {
    pub(super) async fn read(
        &self,
        scope: Scope<'_>,
        plain: bool,
        find: Option<&str>,
        budget: &Budget,
    ) -> Result<Chunk> {
        let most = budget.max_chars.unwrap_or(DEFAULT_CHARS);
        let mut reading = match &budget.cursor {
            None => self.begin_reading(scope, plain, find, most).await?,
            Some(cursor) => {
                let mut state = self.state.lock();
                if let Some((_, chunk)) =
                    state.reading.as_ref().and_then(|reading| reading.last.as_ref()).filter(|(last, _)| last == cursor)
                {
                    return Ok(chunk.clone());
                }
                let stale = "that cursor is not the latest of this op; read again from the start";
                state
                    .reading
                    .take_if(|reading| reading.next == *cursor && reading.plain == plain)
                    .ok_or_else(|| ErrorCode::StaleRef.because(stale))?
            }
        };
        let mut latest = None;
        while let Some(world) = reading.worlds.last().cloned().filter(|_| reading.unsent.chars().nth(most).is_none()) {
            latest = Some((self.read_on(&mut reading, &world, most).await?, world));
        }
        // Plain text is also read in the middle of other ops, where this would go stale.
        if let Some((page, world)) = latest.filter(|_| !plain) {
            self.note_settled(&world, page);
        }
        let mut chunk = Chunk::default();
        let end = match reading.unsent.char_indices().nth(most) {
            Some((full, _)) => reading.unsent[..full].rfind('\n').map_or(full, |line_end| line_end + 1),
            None => reading.unsent.trim_end_matches('\n').len(),
        };
        chunk.text = reading.unsent.drain(..end).collect();
        reading.next = uuid::Uuid::new_v4().simple().to_string()[..12].into();
        chunk.next =
            Some(reading.next.clone()).filter(|_| !reading.worlds.is_empty() || !reading.unsent.trim().is_empty());
        reading.last = budget.cursor.clone().map(|cursor| (cursor, chunk.clone()));
        self.state.lock().reading = Some(reading);
        Ok(chunk)
    }

    /// The world that a scope lies in, and its element there if it is not the whole of it.
    pub(super) async fn scope(&self, scope: Scope<'_>) -> Result<(Arc<World>, Option<u32>)> {
        let frame = match scope {
            Scope::Element(element) => {
                let handle = self.handle(element.reference)?;
                let Some(frame) = self.frame_in(&handle).await? else { return Ok((handle.world, Some(handle.id))) };
                frame
            }
            Scope::Frame(wanted) => {
                self.frames(Some(wanted))?.into_iter().next().ok_or_else(|| self.no_frame(wanted))?
            }
            _ => self.frames(None)?.swap_remove(0),
        };
        Ok((self.world(&frame).await?, None))
    }

    async fn begin_reading(&self, scope: Scope<'_>, plain: bool, find: Option<&str>, most: usize) -> Result<Reading> {
        let mut reading = Reading { plain, find: find.map(str::to_owned), ..Reading::default() };
        // A page that redirects by script may be replaced just as it is asked.
        for _ in 0..3 {
            let begun = async {
                let (world, element) = self.scope(scope).await?;
                self.enter(&mut reading, world, element, most).await
            };
            if unless_replaced(begun.await)?.is_some() {
                return Ok(reading);
            }
        }
        Err(super::pipe::Fault::PageGone.into())
    }

    async fn enter(&self, reading: &mut Reading, world: Arc<World>, element: Option<u32>, most: usize) -> Result<()> {
        self.reveal(&world).await?;
        let how = json!([element, reading.plain, reading.find, most + 1]);
        reading.first = Some(self.call(&world, "beginReading", how).await?);
        reading.worlds.push(world);
        Ok(())
    }

    /// Reads a piece of the innermost frame. Returns the state of that frame's page.
    async fn read_on(&self, reading: &mut Reading, world: &Arc<World>, most: usize) -> Result<Shown> {
        let piece = match reading.first.take() {
            Some(first) => first,
            None => self.call(world, "readOn", json!([most + 1])).await?,
        };
        // Secrets are struck before the text is cut, or one could leave in two halves.
        let text = self.numbered(world, &piece.text);
        let struck = self.host.strike(text.clone());
        // A line that `find` matched only inside a secret would give that away, a letter at a time.
        let squashed = |text: &str| text.to_lowercase().split_whitespace().collect::<String>();
        let holds = |line: &&str| {
            reading.find.as_ref().is_none_or(|find| struck == text || squashed(line).contains(&squashed(find)))
        };
        reading.unsent += &struck.split_inclusive('\n').filter(holds).collect::<String>();
        let headings = !reading.plain && reading.find.is_none();
        if piece.done {
            reading.worlds.pop();
            if headings && !reading.worlds.is_empty() {
                reading.unsent += "end of frame\n";
            }
        }
        let Some(id) = piece.frame else { return Ok(piece.page) };
        let frame = self.frame_in(&Handle { world: world.clone(), id }).await?.unwrap_or_default();
        let (title, failed) = self.state.lock().frames.get(&frame).map_or((String::new(), true), |frame| {
            let name = if frame.name.is_empty() { String::new() } else { format!("{:.60?} ", frame.name) };
            (
                format!("{name}{:.200}", frame.url),
                frame.failure.is_some() || frame.url.is_empty() && frame.loading.is_some(),
            )
        });
        let entering = async {
            if failed { Ok(None) } else { self.enter(reading, self.world(&frame).await?, None, most).await.map(Some) }
        };
        if tokio::time::timeout(FRAME_LIMIT, entering).await.map_or(Ok(None), unless_replaced)?.flatten().is_none() {
            reading.unsent += &format!("(a frame that cannot be read: {title})\n");
        } else if headings {
            reading.unsent += &format!("frame {title}:\n");
        }
        Ok(piece.page)
    }
}
