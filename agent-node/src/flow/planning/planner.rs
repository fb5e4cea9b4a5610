//! A task's conversation with its model, as data: what fits into the next request, and what an answer means. No I/O.

use super::completion::Completion;
use super::moves::{MAX_ARGUMENT_CHARS, Move, propose, situation_of};
use super::prompt::{DONE, Prompt};
use super::turn::{Shown, Turn, fenced};
use crate::flow::step::{Step, invalid};
use crate::ops::{start_of, tokens_in};
use agent_spi::driver::{Chunk, Scrolled};
use agent_spi::ops::{self, Params};
use agent_spi::{ErrorCode, Object, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const DEFAULT_TURNS: usize = 30;
const MAX_SHOWN_TURNS: usize = 12;
const MAX_PAGE_CHARS: usize = 12_000;
const MAX_PART_TOKENS: usize = 15_000;
const LEAST_PART_TOKENS: usize = 250;
const OLD_RESULT_TOKENS: usize = 500;
const NOTE_TOKENS: usize = 300;
const PICTURE_TOKENS: usize = 1500;
/// How often the model may make one call on one page, or answer with no call in a row.
const CIRCLES: usize = 3;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Planner {
    goal: String,
    open: Object,
    most_turns: usize,
    turns: Vec<Turn>,
    tokens: u64,
    pub save_as: Option<String>,
    /// These two are set once the endpoint has said that its context is full.
    most_shown: Option<usize>,
    part_tokens: Option<usize>,
    /// How many turns the last request showed.
    #[serde(skip)]
    shown: usize,
    /// A screenshot that the model has asked for, shown once.
    #[serde(skip)]
    picture: Option<String>,
    /// A part of the page that the model has read, and that has more after it.
    #[serde(skip)]
    reading: Option<Value>,
}

/// Some servers refuse two messages of the user in a row.
fn add_message(messages: &mut Vec<Value>, message: Value) {
    match (messages.last_mut(), message["content"].as_str()) {
        (Some(last), Some(text)) if last["role"] == "user" && message["role"] == "user" => {
            last["content"] = format!("{}\n\n{text}", last["content"].as_str().unwrap_or_default()).into();
        }
        _ => messages.push(message),
    }
}

impl Planner {
    pub fn new(task: &ops::Task) -> Self {
        let mut open = Object::new();
        open.extend(task.url.clone().map(|url| ("url".into(), url.into())));
        open.extend(task.profile.clone().map(|profile| ("profile".into(), profile.into())));
        let most_turns = task.max_steps.unwrap_or(DEFAULT_TURNS);
        Self { goal: task.goal.clone(), open, most_turns, save_as: task.save_as.clone(), ..Self::default() }
    }

    /// The first step of a task that has no session.
    pub fn opening(&self) -> Result<Step> {
        Step::new(ops::Open::NAME, self.open.clone())
    }

    pub fn check_budget(&self, max_tokens: u64, prompt: &Prompt) -> Result<()> {
        let spent =
            |what: &str| Err(ErrorCode::QuotaExceeded.because(format!("the goal was not reached within {what}")));
        if self.turns.len() >= self.most_turns {
            return spent(&format!("maxSteps, {}", self.most_turns));
        }
        if self.tokens >= max_tokens {
            return spent("[llm] max_tokens");
        }
        if self.page_tokens(prompt) < LEAST_PART_TOKENS {
            return Err(
                ErrorCode::TooLarge.because("the goal and the tools leave no room for a page in [llm] context_tokens")
            );
        }
        Ok(())
    }

    /// The page may take a third of the room, and so may the last result.
    pub fn page_tokens(&self, prompt: &Prompt) -> usize {
        let third = prompt.room.saturating_sub(tokens_in(&self.goal)) / 3;
        third.min(self.part_tokens.unwrap_or(MAX_PART_TOKENS))
    }

    /// As many characters as fit, if they are mostly Latin letters.
    pub fn page_chars(&self, prompt: &Prompt) -> usize {
        (self.page_tokens(prompt) * 3).min(MAX_PAGE_CHARS)
    }

    /// While it is set, no other snapshot may be taken: that would end its cursor.
    pub fn reading(&self) -> Option<Value> {
        self.reading.clone()
    }

    /// Takes in the outcome of the last move. Returns whether it was the model's, which may then try something else.
    pub fn observe(&mut self, outcome: &Result<Value>) -> bool {
        let shown = Shown::of(outcome);
        let result = outcome.as_ref().ok();
        self.picture = shown.picture;
        self.reading =
            result.filter(|result| Chunk::deserialize(*result).is_ok_and(|chunk| chunk.next.is_some())).cloned();
        let Some(turn) = self.turns.last_mut() else { return false };
        turn.result = start_of(&shown.data, 2 * MAX_PART_TOKENS).into();
        turn.tell(&shown.told);
        // A snapshot reads the same wherever the page is scrolled to.
        if result.is_some_and(|result| Scrolled::deserialize(result).is_ok_and(|scrolled| scrolled.moved)) {
            turn.situation.clear();
        }
        true
    }

    /// Makes the next request smaller. Fails if it cannot be, with the endpoint's words.
    pub fn make_room(&mut self, why: &str, prompt: &Prompt, page: &Result<Value>) -> Result<()> {
        if self.shown > 1 {
            self.most_shown = Some(self.shown / 2);
            return Ok(());
        }
        let last_result = self.turns.last().map_or(0, |turn| tokens_in(&turn.result));
        let largest = tokens_in(&Shown::of(page).data).max(last_result).max(2 * LEAST_PART_TOKENS);
        let half = largest.min(self.page_tokens(prompt)) / 2;
        if half < LEAST_PART_TOKENS {
            let message = format!("the model's context is too small even for one turn; give it a larger one: {why}");
            return Err(ErrorCode::Undeliverable.because(message));
        }
        self.part_tokens = Some(half);
        self.reading = None;
        Ok(())
    }

    /// The turns that are too old to be shown, a line each, the newest that fit.
    fn earlier(&self, most_tokens: usize) -> String {
        let mut left = most_tokens;
        let mut lines = Vec::new();
        for turn in self.turns[..self.turns.len() - self.shown].iter().rev() {
            let line = turn.in_a_line();
            let Some(rest) = left.checked_sub(tokens_in(&line) + 1) else { break };
            left = rest;
            lines.insert(0, line);
        }
        if lines.is_empty() {
            String::new()
        } else {
            format!("\nYour earlier calls and notes:\n{}", fenced(&lines.join("\n")))
        }
    }

    /// The next request's messages. `page` is the outcome of a snapshot.
    pub fn messages(&mut self, prompt: &Prompt, page: &Result<Value>) -> Vec<Value> {
        let part = self.page_tokens(prompt);
        let newest = self.turns.len().saturating_sub(1);
        for (at, turn) in self.turns.iter_mut().enumerate() {
            turn.shorten(if at == newest && self.reading.is_none() { part } else { part.min(OLD_RESULT_TOKENS) });
        }
        let page = format!("The page now:\n{}", Shown::of(page).whole());
        let for_lines = part / 3;
        let for_picture = self.picture.as_ref().map_or(0, |_| PICTURE_TOKENS);
        let mut left = prompt.room.saturating_sub(tokens_in(&self.goal) + tokens_in(&page) + for_lines + for_picture);
        self.shown = 0;
        for turn in self.turns.iter().rev().take(self.most_shown.unwrap_or(MAX_SHOWN_TURNS)) {
            let size = tokens_in(&json!(turn.messages()).to_string());
            if size > left && self.shown > 0 {
                break;
            }
            left = left.saturating_sub(size);
            self.shown += 1;
        }

        let goal = format!("The goal: {}{}", self.goal, self.earlier(for_lines + left));
        let content = match &self.picture {
            Some(png) => {
                let image = json!({"url": format!("data:image/png;base64,{png}")});
                json!([{"type": "text", "text": page}, {"type": "image_url", "image_url": image}])
            }
            None => page.into(),
        };
        let mut messages =
            vec![json!({"role": "system", "content": prompt.system}), json!({"role": "user", "content": goal})];
        let turns = self.turns[self.turns.len() - self.shown..].iter().flat_map(Turn::messages);
        for message in turns.chain([json!({"role": "user", "content": content})]) {
            add_message(&mut messages, message);
        }
        messages
    }

    /// The move that the model has made. `None` if it has made a mistake, which it is told at its next turn.
    pub fn decide(&mut self, said: Completion, prompt: &Prompt, page: &Result<Value>) -> Result<Option<Move>> {
        self.tokens = self.tokens.saturating_add(said.tokens.unwrap_or(0));
        self.picture = None;
        let mut turn = self.turn_of(&said, prompt);
        let Some(call) = said.calls.first().filter(|_| said.cut_by.is_none()) else {
            return self.ask_again(turn, said.cut_by.as_deref()).map(|()| None);
        };
        turn.situation = situation_of(call, &Shown::of(page).text);
        if self.turns.iter().filter(|earlier| earlier.situation == turn.situation).count() >= CIRCLES {
            return Err(ErrorCode::Stalled.because(format!(
                "the model goes round in circles: it has called {} the same way on the same page {CIRCLES} times",
                call.tool
            )));
        }
        // Mistral takes only an id of nine letters and digits.
        turn.id = call.id.clone().unwrap_or_else(|| format!("call{:05}", self.turns.len()));
        (turn.tool, turn.arguments, turn.call_echo) =
            (call.tool.clone(), format!("{:.MAX_ARGUMENT_CHARS$}", call.arguments), call.echo.clone());

        // Any character may take more than a token.
        let mut proposed = propose(call, &prompt.offered, (self.page_tokens(prompt) * 3 / 4).min(MAX_PAGE_CHARS));
        if said.calls.len() > 1 {
            let others: Vec<_> = said.calls[1..].iter().take(5).map(|other| other.tool.as_str()).collect();
            turn.tell(&format!("Make one call a turn. Only the first of your calls was tried, and not {others:?}."));
            if call.tool == DONE {
                proposed = Err(invalid("done must be the only call of its turn"));
            }
        }
        if let Err(mistake) = &proposed {
            turn.tell(&Shown::of(&Err(mistake.clone())).told);
        }
        self.turns.push(turn);
        Ok(proposed.ok())
    }

    /// A turn with what is kept of the model's own words.
    fn turn_of(&self, said: &Completion, prompt: &Prompt) -> Turn {
        let most = self.page_tokens(prompt) / 3;
        let mut echo = said.echo.clone();
        for thoughts in echo.values_mut() {
            if let Value::String(text) = thoughts {
                text.truncate(start_of(text, most).len());
            }
        }
        // A local model may write its thoughts before its note.
        let note = said.text.as_deref().and_then(|text| text.rsplit("</think>").next()).map(str::trim);
        let note = note.filter(|note| !note.is_empty()).map(|note| start_of(note, most.min(NOTE_TOKENS)).to_owned());
        Turn { note, echo, ..Turn::default() }
    }

    /// An answer with no call, or one that was cut off, does nothing and ends nothing.
    fn ask_again(&mut self, mut turn: Turn, cut_by: Option<&str>) -> Result<()> {
        let fault = cut_by.map_or("had no tool call".into(), |reason| format!("was cut off ({reason})"));
        if self.turns.iter().rev().take_while(|earlier| earlier.tool.is_empty()).count() >= CIRCLES {
            return Err(ErrorCode::Incomplete.because(format!(
                "the model has made no usable call in {} answers; the last {fault}, and said {:?}",
                CIRCLES + 1,
                turn.note.unwrap_or_default()
            )));
        }
        turn.tell(&format!(
            "That answer {fault}, so nothing was done. Answer briefly, with one real tool call, not with its text. To end the task, call done."
        ));
        self.turns.push(turn);
        Ok(())
    }
}
