//! The one typed API that the window, the command line and the servers share.

use serde::Serialize;
use serde::de::DeserializeOwned;

/// A request. Build one with `..Default::default()` where it has optional fields, as more may be added.
pub trait Operation: Clone + Serialize + DeserializeOwned + Send + 'static {
    const NAME: &'static str;
    const READS: &'static [Topic];
    const CHANGES: &'static [Topic];
    const IS_SLOW: bool;
    type Output: Serialize + DeserializeOwned + Send + 'static;
}

/// From one list of operations, makes their request types and TypeScript bindings.
macro_rules! operations {
    ($(
        $(#[doc = $doc:literal])*
        $request:ident $name:literal { $($field:ident: $type:ty),*; $($option:ident: $option_type:ty),* }
            -> $output:ty $(, reads($($read:ident),*) $($slowly:ident)?)? $(, changes($($changed:ident),*))?;
    )*) => {
        $(
            $(#[doc = $doc])*
            #[derive(Debug, Clone, Default, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
            #[serde(deny_unknown_fields)]
            pub struct $request {
                $(pub $field: $type,)*
                $(#[serde(default)] pub $option: $option_type,)*
            }

            impl super::Operation for $request {
                const NAME: &'static str = $name;
                const READS: &'static [Topic] = &[$($(Topic::$read),*)?];
                const CHANGES: &'static [Topic] = &[$($(Topic::$changed),*)?];
                const IS_SLOW: bool = !stringify!($($($slowly)?)?).is_empty();
                type Output = $output;
            }
        )*

        /// The API as a TypeScript module.
        pub fn typescript() -> String {
            let mut bindings = super::bindings::Bindings::new();
            $(
                let fields = [
                    $(format!("{}: {}", stringify!($field), bindings.name::<$type>()),)*
                    $(format!("{}?: {}", stringify!($option), bindings.name::<$option_type>()),)*
                ];
                let response = bindings.name::<$output>();
                bindings.operation($name, &[$($doc),*], &fields, &response);
                bindings.effects::<$request>();
            )*
            bindings.name::<Topic>();
            bindings.name::<Change>();
            bindings.name::<Progress>();
            bindings.finish()
        }
    };
}

#[macro_use]
mod error;

mod bindings;
mod operations;
mod options;
mod secret;
mod views;

pub use error::{Error, Result};
pub(crate) use error::{repairable, unless_damaged};
pub use operations::*;
pub use options::Options;
pub use secret::Secret;
pub(crate) use secret::scrubbed;
pub use views::*;
