//! The one typed API that the window, the command line and the servers share.

use crate::{Call, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// A request. Build one with `..Default::default()` where it has optional fields, as more may be added.
pub trait Operation: Clone + Serialize + DeserializeOwned + Send + 'static {
    const NAME: &'static str;
    type Output: Serialize + DeserializeOwned + Send + 'static;

    #[doc(hidden)]
    fn run(self, call: &Call) -> Result<Self::Output>;
}

/// From one list of operations, makes their request types, a dispatcher by name, and TypeScript bindings.
macro_rules! operations {
    ($(
        $(#[doc = $doc:literal])*
        $request:ident $name:literal { $($field:ident: $type:ty),*; $($option:ident: $option_type:ty),* }
            -> $output:ty = $module:ident::$function:ident $(in $guard:ident)?;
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
                type Output = $output;

                fn run(self, call: &crate::Call) -> crate::Result<$output> {
                    let run = |request: Self| crate::ops::$module::$function(call, request);
                    $(let run = |request: Self| call.$guard(|| run(request.clone()));)?
                    call.fit_for_caller(call.repo.for_one_call(|| run(self))?)
                }
            }
        )*

        pub(crate) fn dispatch(
            yard: &crate::Yard,
            name: &str,
            request: serde_json::Value,
            options: &crate::Options,
        ) -> crate::Result<String> {
            match name {
                $($name => {
                    let request: $request = serde_json::from_value(request)?;
                    Ok(serde_json::to_string(&yard.run_with(request, options)?)?)
                })*
                _ => Err(problem!("unknown_operation", "There is no operation {name}.", "", name = name).into()),
            }
        }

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
            )*
            bindings.name::<Change>();
            bindings.name::<Progress>();
            bindings.finish()
        }
    };
}

mod bindings;
mod operations;
mod views;

pub use operations::*;
pub use views::*;
