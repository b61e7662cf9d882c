//! Reads a JSON value with serde_json, and queues the data in all of its lists and strings.

use std::fmt::{self, Write};

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use super::queue::Queue;
use super::record::{Gap, Record, Stated};
use super::structure::Source;
use super::words::{is_space, whole_number};

/// Whether `text` starts with an object, or with a list of strings that need decoding.
pub(super) fn starts(text: &str) -> bool {
    let Some(start) = text.strip_prefix(['{', '[']) else { return false };
    match start.trim_start_matches(is_space).strip_prefix('"').and_then(|it| it.split_once('"')) {
        Some((_, rest)) if text.starts_with('{') => rest.trim_start().starts_with(':'),
        first => first.is_some_and(|(string, _)| string.contains("\\u")),
    }
}

/// Reads the value at the start of `text`, inside `depth` brackets, and returns its length.
pub(super) fn read(text: &str, depth: usize, queue: &mut Queue) -> Result<usize, String> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<de::IgnoredAny>();
    let mut parser = serde_json::Deserializer::from_str(text);
    let value = Value { queue, depth, key: "", scalars: &mut String::new() };
    let outcome = values.next().transpose().and_then(|_| value.deserialize(&mut parser));
    outcome.map(|_| values.byte_offset()).map_err(|error| {
        queue.line += error.line().saturating_sub(1);
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&message[..], |(cause, _)| cause);
        if error.is_data() { cause.into() } else { format!("the JSON is malformed: {cause}") }
    })
}

/// Visits a value, and says whether it is a scalar. A scalar is appended to `scalars`.
struct Value<'a> {
    queue: &'a mut Queue,
    depth: usize,
    key: &'a str,
    scalars: &'a mut String,
}

impl Value<'_> {
    fn scalar<E: de::Error>(self, value: impl fmt::Display) -> Result<bool, E> {
        write!(self.scalars, "{value};").map(|()| true).map_err(E::custom)
    }
}

impl<'de> DeserializeSeed<'de> for Value<'_> {
    type Value = bool;

    fn deserialize<D: de::Deserializer<'de>>(self, parser: D) -> Result<bool, D::Error> {
        parser.deserialize_any(self)
    }
}

macro_rules! visit_scalars {
    ($($visit:ident: $type:ty),*) => {$(
        fn $visit<E: de::Error>(self, value: $type) -> Result<bool, E> {
            self.scalar(value)
        }
    )*};
}

impl<'de> Visitor<'de> for Value<'_> {
    type Value = bool;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    visit_scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn visit_unit<E: de::Error>(self) -> Result<bool, E> {
        self.scalar("null")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<bool, A::Error> {
        let Self { queue, key, .. } = self;
        let (depth, mut scalars, mut is_innermost) = (self.depth + 1, String::new(), true);
        while let Some(is_scalar) =
            list.next_element_seed(Value { queue, depth, key, scalars: &mut scalars })?
        {
            is_innermost &= is_scalar;
        }
        scalars.pop();
        if !is_innermost {
            queue.between(&scalars, depth).map_err(de::Error::custom)?;
            queue.separate(Gap::Break);
        } else if !key.contains("time") && (key == "solution" || !scalars.is_empty()) {
            let depth = depth + usize::from(key == "solution");
            queue.list(&scalars, depth).map_err(de::Error::custom)?;
        }
        Ok(false)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<bool, A::Error> {
        let (queue, mut object) = (self.queue, Object::default());
        let start = queue.waiting.len();
        while let Some(key) = map.next_key::<String>()? {
            let (key, mut text, before) = (key.to_lowercase(), String::new(), queue.waiting.len());
            // The data of a member stands apart from its neighbours, but a label parts nothing.
            let gap = std::mem::replace(&mut queue.next.gap, Gap::Break);
            map.next_value_seed(Value { queue, depth: 0, key: &key, scalars: &mut text })?;
            text.pop();
            object.add(&key, &text, queue).map_err(de::Error::custom)?;
            let has_data = queue.waiting.len() > before;
            let is_serial = text.len() < 4 && whole_number(&text).is_some();
            if key == "solution" && !has_data && !is_serial {
                return Err(de::Error::custom("the JSON's \"solution\" is not a placement"));
            }
            queue.next.gap = if has_data { Gap::Break } else { gap };
        }
        object.end(start, self.depth, queue).map(|()| false).map_err(de::Error::custom)
    }
}

/// The members of an object that are scalars.
#[derive(Default)]
struct Object {
    size: Option<u32>,
    row: Option<String>,
    column: Option<String>,
    labels: String,
}

impl Object {
    fn add(&mut self, key: &str, text: &str, queue: &mut Queue) -> Result<(), String> {
        match (key, whole_number(text)) {
            _ if text.is_empty() => {}
            ("n" | "size" | "board_size", Some(n)) if *self.size.get_or_insert(n) != n => {
                return Err("the JSON object states two sizes".into());
            }
            ("n" | "size" | "board_size", Some(_)) => {}
            ("row", _) if self.row.is_none() && !text.contains(' ') => self.row = Some(text.into()),
            ("col" | "column", _) if self.column.is_none() && !text.contains(' ') => {
                self.column = Some(text.into())
            }
            (_, None) if text.contains('\n') => string(text, queue)?,
            (_, None) if text.len() > 4 => string(&format!(":{text}"), queue)?,
            _ => self.labels.extend([key, "=", text, " "]),
        }
        Ok(())
    }

    /// The records of the object are those from place `start` on.
    fn end(self, start: usize, depth: usize, queue: &mut Queue) -> Result<(), String> {
        let stated = self.size.map(|n| Stated { n, is_json: true });
        let has_no_own = |record: &&mut Record| !record.stated.is_some_and(|it| it.is_json);
        for record in queue.waiting.range_mut(start..).filter(has_no_own) {
            record.stated = stated.or(record.stated);
        }
        match [self.row, self.column] {
            _ if queue.waiting.len() > start => Ok(()),
            [None, None] => queue.prose.add(&self.labels, 0, false),
            square => {
                queue.list(&square.map(|it| it.unwrap_or("null".into())).join(","), depth + 1)
            }
        }
    }
}

/// Queues the data in the text of a string.
fn string(text: &str, queue: &mut Queue) -> Result<(), String> {
    let mut source = Source::new(text);
    source.is_quoted = true;
    while let Some(record) = source.take().map_err(|error| format!("in a JSON string, {error}"))? {
        queue.separate(record.gap);
        queue.push(record)?;
    }
    Ok(())
}
