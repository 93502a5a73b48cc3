//! What an operation means for MCP servers in agents' configurations.

use super::{Step, Transaction};
use crate::Result;
use crate::api::{EntryChange, LinkChange, Operation, Repair};
use crate::servers::{self, Plan, Selection};

impl Transaction<'_> {
    pub(super) fn plan_entries(
        &mut self,
        links: &[LinkChange],
        steps: &mut Vec<Step>,
    ) -> Result<Vec<EntryChange>> {
        for (project, edits) in &self.changes.manifests {
            let removed = edits.iter().filter(|(_, edit)| edit.after.is_none());
            let names: Vec<_> = removed.map(|(name, _)| name.as_str()).collect();
            if !names.is_empty() {
                let left = servers::left_behind(self, &*self.scopes()?, project, &names)?;
                self.report.warnings.extend(left);
            }
        }
        let selection = Selection::touched(self, &self.touched, self.call.action == Repair::NAME)?;
        if selection.is_empty() && links.is_empty() {
            return Ok(Vec::new());
        }
        let scopes = self.scopes()?;
        let plan = Plan::new(self, &scopes, &selection)?;
        let (changes, unapproved) = (plan.changes(), servers::of_links(self, &scopes, links)?);
        self.report.warnings.extend(plan.report.warnings.into_iter().chain(unapproved));
        self.report.failures.extend(plan.report.failures);
        steps.extend((!selection.is_empty()).then_some(Step::Register(selection)));
        Ok(changes)
    }
}
