//! One view of TOML and JSON values, so that the schema is written once.
//!
//! JSON is unfolded one level at a time from slices of the text. No tree of the whole file is built,
//! and nesting deeper than the schema's is never entered.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::place::{Fault, excerpt};

/// A value in a file, not yet looked into.
#[derive(Clone, Copy)]
pub(super) enum Node<'a> {
    Toml(&'a Spanned<DeValue<'a>>),
    Json(&'a RawValue),
}

/// A table's keys and values. In JSON a key may repeat.
pub(super) type Members<'a> = Vec<(Cow<'a, str>, Node<'a>)>;

/// The outermost level of a [`Node`].
pub(super) enum Value<'a> {
    Flag(bool),
    /// Integers too: those that a scene allows are below 2^53, and so exact.
    Number(f64),
    Text(Cow<'a, str>),
    List(Vec<Node<'a>>),
    Table(Members<'a>),
    /// Something that no key takes, by name.
    Other(&'static str),
}

impl<'a> Node<'a> {
    pub fn value(self) -> Result<Value<'a>, Fault> {
        match self {
            Self::Toml(value) => toml_value(value.get_ref()),
            Self::Json(raw) => json_value(raw.get()),
        }
    }

    /// Where the value starts in `parsed`, the text that was given to the parser.
    pub fn offset(self, parsed: &str) -> usize {
        match self {
            Self::Toml(value) => value.span().start,
            Self::Json(raw) => raw.get().as_ptr().addr() - parsed.as_ptr().addr(),
        }
    }
}

impl Value<'_> {
    /// The fault of finding this value in place of `expected`.
    pub fn mismatch(&self, expected: &str) -> Fault {
        let found = match self {
            Self::Flag(flag) => flag.to_string(),
            // From here on, the digits that were written may have been rounded.
            Self::Number(number) if number.is_finite() && number.abs() >= (1_u64 << 53) as f64 => {
                format!("about {number:.3e}")
            }
            Self::Number(number) if number.fract() == 0.0 => number.to_string(),
            Self::Number(number) => format!("{number:?}"),
            Self::Text(text) => format!("the text \"{}\"", excerpt(text)),
            Self::List(items) => format!("a list of {}", items.len()),
            Self::Table(_) => "a table".to_owned(),
            Self::Other(name) => (*name).to_owned(),
        };
        Fault::new(format!("expected {expected}, found {found}"))
    }
}

pub(super) fn toml_members<'a>(table: &'a DeTable<'a>) -> Members<'a> {
    table.iter().map(|(key, value)| (Cow::Borrowed(&**key.get_ref()), Node::Toml(value))).collect()
}

fn toml_value<'a>(value: &'a DeValue<'a>) -> Result<Value<'a>, Fault> {
    Ok(match value {
        DeValue::Boolean(flag) => Value::Flag(*flag),
        DeValue::Float(float) => decimal(float.as_str())?,
        DeValue::Integer(integer) if integer.radix() == 10 => decimal(integer.as_str())?,
        DeValue::Integer(integer) => u64::from_str_radix(integer.as_str(), integer.radix())
            .map(|integer| Value::Number(integer as f64))
            .map_err(|error| Fault::new(error.to_string()))?,
        DeValue::String(text) => Value::Text(Cow::Borrowed(text)),
        DeValue::Array(items) => Value::List(items.iter().map(Node::Toml).collect()),
        DeValue::Table(table) => Value::Table(toml_members(table)),
        DeValue::Datetime(_) => Value::Other("a date"),
    })
}

/// `text` has been through the JSON parser once, so its first byte gives its type.
fn json_value(text: &str) -> Result<Value<'_>, Fault> {
    Ok(match text.bytes().next() {
        Some(b'{') => Value::Table(from_json::<JsonObject>(text)?.0),
        Some(b'[') => Value::List(from_json::<Vec<_>>(text)?.into_iter().map(Node::Json).collect()),
        Some(b'"') => Value::Text(json_string(text)?),
        Some(b't') => Value::Flag(true),
        Some(b'f') => Value::Flag(false),
        // Null is not read as "use the default": JavaScript writes it for NaN.
        Some(b'n') => Value::Other("null"),
        _ => decimal(text)?,
    })
}

/// Both formats' numbers take this one correctly rounded path, so they agree to the last bit.
fn decimal(text: &str) -> Result<Value<'_>, Fault> {
    let number = text.parse().map(Value::Number);
    number.map_err(|_| Fault::new(format!("`{}` is not a number", excerpt(text))))
}

fn from_json<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, Fault> {
    serde_json::from_str(text).map_err(|error| Fault::new(json_cause(&error)))
}

/// The parser's message without the position that it appends.
pub(super) fn json_cause(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message.split(" at line ").next().unwrap_or_default().to_owned()
}

fn json_string(quoted: &str) -> Result<Cow<'_, str>, Fault> {
    if quoted.contains('\\') {
        from_json(quoted).map(Cow::Owned)
    } else {
        from_json(quoted).map(Cow::Borrowed)
    }
}

/// An object's members as written. A map would hide a repeated key.
struct JsonObject<'a>(Members<'a>);

impl<'a> Deserialize<'a> for JsonObject<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(JsonObject(Vec::new()))
    }
}

impl<'a> Visitor<'a> for JsonObject<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            let key =
                json_string(key.get()).map_err(|fault| serde::de::Error::custom(fault.cause))?;
            self.0.push((key, Node::Json(value)));
        }
        Ok(self)
    }
}
