//! What agents list to their models, and what that costs.

use crate::api::{self, Sight, TokenCost, Visibility};
use crate::sight::{Scene, TOKENIZER, count_tokens};
use crate::{Call, Result};

pub fn get(call: &Call, request: api::GetSight) -> Result<Sight> {
    let scene = Scene::new(call, &request)?;
    scene.sight(scene.agents(request.agent.as_ref())?[0])
}

pub fn why(call: &Call, request: api::Why) -> Result<Visibility> {
    let api::Why { skill, agent, project, stage, model, budget } = request;
    let scene = Scene::new(call, &api::GetSight { agent: None, project, stage, model, budget })?;
    scene.visibility(&skill, &scene.agents(agent.as_ref())?)
}

pub fn cost(call: &Call, request: api::GetCost) -> Result<TokenCost> {
    let entry = call.find(&request.skill)?;
    let tree = call.version_at(&entry, request.version.as_deref())?.tree;
    let listed =
        format!("- {}: {}", entry.name, call.index.card(&call.repo, &tree, &entry.name)?.description);
    let tokens =
        count_tokens(&call.config, &[&listed, &String::from_utf8_lossy(&call.repo.skill_file(&tree)?)]);
    Ok(TokenCost { listed: tokens[0], on_use: tokens[1], tokenizer: TOKENIZER.to_owned() })
}
