//! Between the values of expressions, and JSON and text.

use super::amounts::Amount;
use minijinja::value::{Serde, ValueKind};
use minijinja::{Error, ErrorKind};
use serde_json::Value;

/// A value that expressions work on. A copy shares its content.
pub type Data = minijinja::Value;

/// The most that one value may take as JSON, roughly.
const MAX_BYTES: usize = 64 << 20;
/// What a value takes in memory besides its text.
const OVERHEAD_BYTES: usize = 16;
const MAX_DEPTH: usize = 64;
/// A float of more characters than this was rounded when its JSON was read.
const MAX_FLOAT_LENGTH: usize = 16;

pub fn fault(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidOperation, message.into())
}

pub fn from_json(value: &Value) -> Data {
    Serde(value).into()
}

/// A value, as a message names it.
pub fn described(data: &Data) -> String {
    match data.kind() {
        ValueKind::Undefined => "something that is missing".into(),
        ValueKind::None => "none".into(),
        ValueKind::Seq | ValueKind::Iterable => "a list".into(),
        ValueKind::Map => "an object".into(),
        ValueKind::String => format!("the text {:.60?}", data.to_string()),
        _ => data.to_string(),
    }
}

pub fn to_text(data: &Data) -> Result<String, String> {
    match data.kind() {
        ValueKind::Bool => Ok(data.is_true().to_string()),
        ValueKind::Number if !data.is_integer() && data.to_string().len() > MAX_FLOAT_LENGTH => {
            Err("it has more digits than a JSON number keeps; give it as a string".into())
        }
        ValueKind::String | ValueKind::Number => Ok(data.to_string()),
        _ if data.downcast_object_ref::<Amount>().is_some() => Ok(data.to_string()),
        _ => Err(format!("it must be text, a number or a boolean, and is {}", described(data))),
    }
}

pub fn is_list(data: &Data) -> bool {
    matches!(data.kind(), ValueKind::Seq | ValueKind::Iterable)
}

pub fn items_of(list: &Data) -> Result<impl Iterator<Item = Data> + use<>, String> {
    let items = list.try_iter().ok().filter(|_| is_list(list));
    items.ok_or_else(|| format!("it must be a list, and is {}", described(list)))
}

/// The keys of an object; `None` for anything else.
pub fn field_names(data: &Data) -> Option<Vec<String>> {
    let keys = data.try_iter().ok().filter(|_| data.kind() == ValueKind::Map)?;
    Some(keys.map(|key| key.to_string()).collect())
}

/// An amount becomes text, which keeps all its digits.
pub fn to_json(data: &Data) -> Result<Value, String> {
    let mut room = MAX_BYTES;
    convert(data, &mut room, 0)
}

fn convert(data: &Data, room: &mut usize, depth: usize) -> Result<Value, String> {
    let bytes = OVERHEAD_BYTES + data.as_str().map_or(0, str::len);
    *room = room.checked_sub(bytes).filter(|_| depth < MAX_DEPTH).ok_or("its value is too large")?;
    match data.kind() {
        ValueKind::None | ValueKind::Bool | ValueKind::Number => {
            serde_json::to_value(data).map_err(|cause| cause.to_string())
        }
        ValueKind::Seq | ValueKind::Iterable => items_of(data)?.map(|item| convert(&item, room, depth + 1)).collect(),
        ValueKind::Map => {
            let mut object = serde_json::Map::new();
            for key in data.try_iter().into_iter().flatten() {
                let field = data.get_item(&key).unwrap_or_default();
                object.insert(key.to_string(), convert(&field, room, depth + 1)?);
            }
            Ok(object.into())
        }
        _ => to_text(data).map(Value::from),
    }
}
