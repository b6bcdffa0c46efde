//! The contract with the extension. Each op is declared beside the command that uses it, and `cargo xtask docs`
//! writes the extension's types and constants from these declarations.

pub mod generate;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::{Error, Result};

/// What the gate must allow before an op runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Access {
    /// Touches no page.
    Manage,
    Read,
    Navigate,
    Act,
}

/// Implemented by the struct of an op's parameters, through [`op!`].
pub trait Op: Serialize + JsonSchema + Sync + Sized {
    const NAME: &'static str;
    const ACCESS: Access;
    /// Whether it also needs the user's grant for scripts: it could read a password or a token, or go round a question.
    const SCRIPTS: bool = false;
    type Result: DeserializeOwned + JsonSchema;
    /// A part of the result that is streamed before it.
    type Event: DeserializeOwned + JsonSchema;

    /// What a command lists in its `OPS`.
    const OP: Declaration = Declaration {
        name: Self::NAME,
        access: Self::ACCESS,
        scripts: Self::SCRIPTS,
        params: Self::json_schema,
        result: SchemaGenerator::subschema_for::<Self::Result>,
        event: SchemaGenerator::subschema_for::<Self::Event>,
    };
}

/// An op with its types erased.
#[derive(Clone, Copy)]
pub struct Declaration {
    pub name: &'static str,
    pub access: Access,
    pub scripts: bool,
    params: fn(&mut SchemaGenerator) -> Schema,
    result: fn(&mut SchemaGenerator) -> Schema,
    event: fn(&mut SchemaGenerator) -> Schema,
}

/// The event of an op that streams nothing.
#[derive(Deserialize, JsonSchema)]
#[schemars(inline)]
pub enum NoEvent {}

/// An op's parameters as they are sent. One that is `None` is left out.
pub fn params_of(op: &impl Op) -> Result<Value> {
    let mut params = serde_json::to_value(op).map_err(Error::internal)?;
    if let Value::Object(fields) = &mut params {
        fields.retain(|_, value| !value.is_null());
    }
    Ok(params)
}

/// Declares an op: its parameters, name, access, result and perhaps events.
///
/// ```ignore
/// op!(Open = "open", Navigate -> Arrival); // The command's own arguments are the parameters.
/// op!(struct Print { landscape: bool } = "pdf", Read -> (), emits Chunk);
/// op!(struct Evaluate { js: String } = "eval", Act + Scripts -> Evaluated);
/// ```
macro_rules! op {
    ($(#[$meta:meta])* $visibility:vis struct $params:ident { $($fields:tt)* } = $($rest:tt)*) => {
        #[derive(serde::Serialize, schemars::JsonSchema)]
        #[serde(rename_all = "camelCase")]
        $(#[$meta])*
        $visibility struct $params { $($fields)* }
        $crate::contract::op!($params = $($rest)*);
    };
    ($params:ident = $name:literal, $access:ident $(+ $grant:ident)? -> $result:ty) => {
        $crate::contract::op!($params = $name, $access $(+ $grant)? -> $result, emits $crate::contract::NoEvent);
    };
    ($params:ident = $name:literal, $access:ident $(+ $grant:ident)? -> $result:ty, emits $event:ty) => {
        impl $crate::contract::Op for $params {
            const NAME: &'static str = $name;
            const ACCESS: $crate::contract::Access = $crate::contract::Access::$access;
            $(const SCRIPTS: bool = matches!(stringify!($grant).as_bytes(), b"Scripts");)?
            type Result = $result;
            type Event = $event;
        }
    };
}
pub(crate) use op;
