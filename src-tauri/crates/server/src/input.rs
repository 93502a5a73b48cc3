//! What a caller sent, as a typed request.

use serde::de::DeserializeOwned;
use serde_json::Value;
use skillyard_core::api::{Code, Problem};
use skillyard_core::{Error, Result};
use std::fmt::Display;

pub fn invalid(cause: impl Display) -> Error {
    let message = format!("The request was not understood: {cause}.");
    Problem::error(Code::InvalidRequest, message, "Mend it, and send it again. Nothing was changed.").into()
}

/// An error names the field.
pub fn parse<T: DeserializeOwned>(value: Value) -> Result<T> {
    serde_path_to_error::deserialize(value).map_err(invalid)
}
