//! What agents list to their models, and what that costs.

use super::Preview;
use crate::Result;
use crate::agents::{TOKENIZER, count_tokens};
use crate::api::{self, Sight, TokenCost, Visibility};
use crate::library::{comparing, manual};
use crate::write::Call;

pub fn get(call: &Call, request: api::GetSight) -> Result<Sight> {
    let preview = Preview::new(call.library(), &request)?;
    preview.sight(preview.agents(request.agent.as_ref())?[0])
}

pub fn why(call: &Call, request: api::Why) -> Result<Visibility> {
    let api::Why { skill, agent, project, stage, model, budget } = request;
    let preview =
        Preview::new(call.library(), &api::GetSight { agent: None, project, stage, model, budget })?;
    preview.visibility(&skill, &preview.agents(agent.as_ref())?)
}

pub fn cost(call: &Call, request: api::GetCost) -> Result<TokenCost> {
    let library = call.library();
    let entry = library.find(&request.skill)?;
    let tree = comparing::version_at(library, &entry, request.version.as_deref())?.tree;
    let listed = format!(
        "- {}: {}",
        entry.name,
        library.index.summary(&library.repo, &tree, &entry.name)?.description
    );
    let tokens =
        count_tokens(&library.config, &[&listed, &String::from_utf8_lossy(&library.repo.skill_file(&tree)?)]);
    let listed = if manual::is_manual(library, &entry.name)? { 0 } else { tokens[0] };
    Ok(TokenCost { listed, on_use: tokens[1], tokenizer: TOKENIZER.to_owned() })
}
