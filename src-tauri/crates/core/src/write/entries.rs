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
