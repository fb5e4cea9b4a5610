//! A message as a task's history keeps it.

use a2a::{Message, Part, PartContent};
use serde_json::Value;

const MAX_MESSAGES: usize = 100;
const MAX_PART_BYTES: usize = 32 << 10;

/// A gate's token approves its action, so nobody may read it back.
fn remove_token(body: &mut Value) {
    let Some(fields) = body.as_object_mut() else { return };
    fields.shift_remove("token");
    match fields.get_mut("parameters") {
        Some(Value::String(text)) => remove_token_from_text(text),
        Some(inner) => remove_token(inner),
        None => {}
    }
}

fn remove_token_from_text(text: &mut String) {
    if let Ok(mut body) = serde_json::from_str::<Value>(text)
        && text.contains("token")
    {
        remove_token(&mut body);
        *text = body.to_string();
    }
}

fn kept(mut part: Part) -> Part {
    match &mut part.content {
        PartContent::Data(body) => remove_token(body),
        PartContent::Text(text) => remove_token_from_text(text),
        _ => {}
    }
    let bytes = serde_json::json!(part).to_string().len();
    if bytes <= MAX_PART_BYTES {
        return part;
    }
    Part::text(format!("(a part of {bytes} bytes is not kept: {:.200})", part.filename.unwrap_or_default()))
}

/// Past the limit, the oldest but the first is dropped.
pub fn add(history: &mut Vec<Message>, mut message: Message) {
    let is_known = history.iter().any(|known| known.message_id == message.message_id && known.role == message.role);
    if is_known {
        return;
    }
    message.parts = message.parts.into_iter().take(10).map(kept).collect();
    message.metadata.take_if(|metadata| serde_json::json!(metadata).to_string().len() > MAX_PART_BYTES);
    history.push(message);
    if history.len() > MAX_MESSAGES {
        history.remove(1);
    }
}
