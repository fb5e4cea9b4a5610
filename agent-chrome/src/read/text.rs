//! Reads a page across its frames, a budget at a time. A cursor continues the same walk, so no piece is read twice.

use crate::cdp::connection::Fault;
use crate::engine::answers::{PageState, unless_replaced};
use crate::engine::calls::Engine;
use crate::engine::refs::Refs;
use crate::engine::reveal::Revealer;
use crate::find::frames::{FRAME_LIMIT, Frames, Root};
use crate::state::frame::{Frame, Handle, World};
use crate::state::tracker::Tracker;
use crate::wait::active_page::note_settled;
use agent_spi::driver::{Chunk, Host, Scope};
use agent_spi::ops::Budget;
use agent_spi::{ErrorCode, Result};
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::json;
use std::sync::Arc;

const DEFAULT_CHARS: usize = 12_000;
/// A page that redirects by script may be replaced just as it is asked.
const MAX_TRIES: usize = 3;
/// Long enough not to repeat, and short enough for a model to copy.
const CURSOR_CHARS: usize = 12;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// With refs, roles and the bounds of frames.
    Snapshot,
    Plain,
}

/// What the engine has read of one frame.
#[derive(Deserialize)]
struct Piece {
    text: String,
    /// The frame has been read to its end.
    done: bool,
    /// The element of an inner frame, at which it has stopped.
    frame: Option<u32>,
    page: PageState,
}

/// A walk through a page, which a cursor can continue.
struct Walk {
    style: Style,
    find: Option<String>,
    /// The frames being read, the innermost last.
    worlds: Vec<Arc<World>>,
    /// What the innermost frame gave as it was entered.
    first_piece: Option<Piece>,
    unsent: String,
    /// The cursor that continues it.
    next_cursor: String,
    /// The cursor before, and its chunk, for a caller who asks for that again.
    last: Option<(String, Chunk)>,
}

impl Walk {
    fn new(style: Style, find: Option<&str>) -> Self {
        Self {
            style,
            find: find.map(str::to_owned),
            worlds: Vec::new(),
            first_piece: None,
            unsent: String::new(),
            next_cursor: String::new(),
            last: None,
        }
    }

    fn marks_frames(&self) -> bool {
        self.style == Style::Snapshot && self.find.is_none()
    }

    /// The frame to read on in; `None` at the end, or once there is more than a chunk can hold.
    fn frame_to_read(&self, max_chars: usize) -> Option<Arc<World>> {
        let is_full = self.unsent.chars().nth(max_chars).is_some();
        if is_full { None } else { self.worlds.last().cloned() }
    }

    fn append(&mut self, text: &str, redacted: &str) {
        let Some(find) = self.find.as_deref().filter(|_| redacted != text) else {
            return self.unsent.push_str(redacted);
        };
        // A line that `find` matched only inside a secret would give that away, a letter at a time.
        let find = squashed(find);
        for line in redacted.split_inclusive('\n') {
            if squashed(line).contains(&find) {
                self.unsent.push_str(line);
            }
        }
    }

    /// Cuts off the next chunk, at the end of a line if there is one.
    fn take_chunk(&mut self, max_chars: usize) -> Chunk {
        let end = match self.unsent.char_indices().nth(max_chars) {
            Some((full, _)) => self.unsent[..full].rfind('\n').map_or(full, |line_end| line_end + 1),
            None => self.unsent.trim_end_matches('\n').len(),
        };
        let mut chunk = Chunk::default();
        chunk.text = self.unsent.drain(..end).collect();
        self.next_cursor = uuid::Uuid::new_v4().simple().to_string();
        self.next_cursor.truncate(CURSOR_CHARS);
        if !self.worlds.is_empty() || !self.unsent.trim().is_empty() {
            chunk.next = Some(self.next_cursor.clone());
        }
        chunk
    }
}

pub struct TextReader {
    tracker: Tracker,
    engine: Engine,
    refs: Refs,
    revealer: Revealer,
    frames: Frames,
    host: Arc<dyn Host>,
    /// Only the latest walk can be continued.
    latest: Mutex<Option<Walk>>,
}

impl TextReader {
    pub fn new(
        tracker: &Tracker,
        engine: &Engine,
        refs: &Refs,
        revealer: &Revealer,
        frames: &Frames,
        host: &Arc<dyn Host>,
    ) -> Self {
        Self {
            tracker: tracker.clone(),
            engine: engine.clone(),
            refs: refs.clone(),
            revealer: revealer.clone(),
            frames: frames.clone(),
            host: host.clone(),
            latest: Mutex::default(),
        }
    }

    pub async fn read(&self, scope: Scope<'_>, style: Style, find: Option<&str>, budget: &Budget) -> Result<Chunk> {
        let max_chars = budget.max_chars.unwrap_or(DEFAULT_CHARS);
        let mut walk = match &budget.cursor {
            None => self.begin(scope, Walk::new(style, find), max_chars).await?,
            Some(cursor) => match self.chunk_already_sent(cursor) {
                Some(chunk) => return Ok(chunk),
                None => self.resume(cursor, style)?,
            },
        };
        let mut last_answer = None;
        while let Some(world) = walk.frame_to_read(max_chars) {
            let page = self.read_piece(&mut walk, &world, max_chars).await?;
            last_answer = Some((world, page));
        }
        // Plain text is also read in the middle of other ops, where this would go stale.
        if style == Style::Snapshot
            && let Some((world, page)) = last_answer
        {
            note_settled(&mut self.tracker.lock(), &world, page);
        }
        let chunk = walk.take_chunk(max_chars);
        walk.last = budget.cursor.clone().map(|cursor| (cursor, chunk.clone()));
        *self.latest.lock() = Some(walk);
        Ok(chunk)
    }

    fn chunk_already_sent(&self, cursor: &str) -> Option<Chunk> {
        let latest = self.latest.lock();
        let (last_cursor, chunk) = latest.as_ref()?.last.as_ref()?;
        (last_cursor == cursor).then(|| chunk.clone())
    }

    fn resume(&self, cursor: &str, style: Style) -> Result<Walk> {
        let walk = self.latest.lock().take_if(|walk| walk.next_cursor == cursor && walk.style == style);
        walk.ok_or_else(|| {
            ErrorCode::StaleRef.because("that cursor is not the latest of this op; read again from the start")
        })
    }

    async fn begin(&self, scope: Scope<'_>, mut walk: Walk, max_chars: usize) -> Result<Walk> {
        for _ in 0..MAX_TRIES {
            let entering = async {
                let root = self.frames.root_of(scope).await?;
                self.enter(&mut walk, root, max_chars).await
            };
            if unless_replaced(entering.await)?.is_some() {
                return Ok(walk);
            }
        }
        Err(Fault::PageGone.into())
    }

    async fn enter(&self, walk: &mut Walk, root: Root, max_chars: usize) -> Result<()> {
        self.revealer.reveal(&root.world).await?;
        let args = json!([root.element, walk.style == Style::Plain, walk.find, chars_to_ask_for(max_chars)]);
        walk.first_piece = Some(self.engine.call(&root.world, "beginReading", args).await?);
        walk.worlds.push(root.world);
        Ok(())
    }

    /// Reads a piece of the innermost frame. Returns the state of that frame's page.
    async fn read_piece(&self, walk: &mut Walk, world: &Arc<World>, max_chars: usize) -> Result<PageState> {
        let piece = match walk.first_piece.take() {
            Some(first) => first,
            None => self.engine.call(world, "readOn", json!([chars_to_ask_for(max_chars)])).await?,
        };
        // Secrets are redacted before the text is cut, or one could leave in two halves.
        let text = self.refs.put_into(world, &piece.text);
        let redacted = self.host.strike(text.clone());
        walk.append(&text, &redacted);
        if piece.done {
            walk.worlds.pop();
            if walk.marks_frames() && !walk.worlds.is_empty() {
                walk.unsent += "end of frame\n";
            }
        }
        if let Some(id) = piece.frame {
            self.descend(walk, &Handle { world: world.clone(), id }, max_chars).await?;
        }
        Ok(piece.page)
    }

    /// Goes on in the frame whose element `owner` is, or says that it cannot be read.
    async fn descend(&self, walk: &mut Walk, owner: &Handle, max_chars: usize) -> Result<()> {
        let frame = self.frames.frame_in(owner).await?.unwrap_or_default();
        let title = self.tracker.lock().frames.get(&frame).map(title_of).unwrap_or_default();
        let has_page = self.tracker.lock().frames.get(&frame).is_some_and(has_page);
        if !has_page || !self.enter_in_time(walk, &frame, max_chars).await? {
            walk.unsent += &format!("(a frame that cannot be read: {title})\n");
        } else if walk.marks_frames() {
            walk.unsent += &format!("frame {title}:\n");
        }
        Ok(())
    }

    /// Returns false if the frame is being replaced, or does not answer.
    async fn enter_in_time(&self, walk: &mut Walk, frame: &str, max_chars: usize) -> Result<bool> {
        let entering = async {
            let world = self.engine.world(frame).await?;
            self.enter(walk, Root { world, element: None }, max_chars).await
        };
        match tokio::time::timeout(FRAME_LIMIT, entering).await {
            Ok(entered) => Ok(unless_replaced(entered)?.is_some()),
            Err(_) => Ok(false),
        }
    }
}

/// One more than fits tells whether there is more.
fn chars_to_ask_for(max_chars: usize) -> usize {
    max_chars.saturating_add(1)
}

fn title_of(frame: &Frame) -> String {
    if frame.name.is_empty() {
        format!("{:.200}", frame.url)
    } else {
        format!("{:.60?} {:.200}", frame.name, frame.url)
    }
}

fn has_page(frame: &Frame) -> bool {
    let awaits_first_page = frame.url.is_empty() && frame.loading.is_some();
    frame.failure.is_none() && !awaits_first_page
}

/// Text as `find` compares it: in lower case, and without spaces.
fn squashed(text: &str) -> String {
    text.to_lowercase().split_whitespace().collect()
}
