//! Writes the API as TypeScript, so that the window cannot drift from it.

use super::Operation;
use serde_json::json;
use std::collections::BTreeMap;
use std::fmt::Write;
use ts_rs::{Config, TS, TypeVisitor};

pub(crate) struct Bindings {
    config: Config,
    declarations: BTreeMap<String, String>,
    operations: String,
    effects: String,
}

impl Bindings {
    pub fn new() -> Self {
        let config = Config::new().with_large_int("number");
        Self { config, declarations: BTreeMap::new(), operations: String::new(), effects: String::new() }
    }

    /// The TypeScript name of `T`, which is declared along with all that it uses.
    pub fn name<T: TS + 'static>(&mut self) -> String {
        self.visit::<T>();
        T::name(&self.config)
    }

    pub fn operation(&mut self, name: &str, docs: &[&str], fields: &[String], response: &str) {
        if !docs.is_empty() {
            let _ = writeln!(self.operations, "  /**{} */", docs.concat());
        }
        let request = match fields {
            [] => "Record<string, never>".to_owned(),
            _ => format!("{{ {} }}", fields.join("; ")),
        };
        let _ = writeln!(self.operations, "  {name}: {{ request: {request}; response: {response} }};");
    }

    pub fn effects<O: Operation>(&mut self) {
        let effects = json!({ "reads": O::READS, "changes": O::CHANGES, "slow": O::IS_SLOW });
        let _ = writeln!(self.effects, "  {}: {effects},", O::NAME);
    }

    pub fn finish(self) -> String {
        let types: String = self.declarations.into_values().collect();
        let header = "// Generated from the core's API by `make bindings`. Do not edit.";
        let operations = format!("export type Operations = {{\n{}}};", self.operations);
        let effects_type = "Record<keyof Operations, { reads: Topic[]; changes: Topic[]; slow: boolean }>";
        let effects = format!("export const EFFECTS: {effects_type} = {{\n{}}};", self.effects);
        format!("{header}\n\n{operations}\n\n{effects}\n{types}")
    }
}

impl TypeVisitor for Bindings {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_some() {
            let docs = T::docs().unwrap_or_default();
            let declaration = format!("\n{docs}export {}\n", T::decl(&self.config));
            if self.declarations.insert(T::ident(&self.config), declaration).is_none() {
                T::visit_dependencies(self);
            }
        }
        T::visit_generics(self);
    }
}
