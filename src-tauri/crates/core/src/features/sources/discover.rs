//! Places to find skills.

use crate::Result;
use crate::api::{self, Suggestion, Suggestions};
use crate::config::network::with_network;
use crate::write::Call;

const FEATURED: [(&str, &str); 8] = [
    ("anthropics/skills", "Anthropic's own: documents, design, and making skills."),
    ("openai/skills", "OpenAI's catalogue for Codex."),
    ("obra/superpowers", "A way of working: plan, test first, debug with method."),
    ("vercel-labs/agent-skills", "React, Next.js and web design, from Vercel."),
    ("github/awesome-copilot", "Hundreds of skills from GitHub's community."),
    ("wshobson/agents", "Software engineering and operations, grouped in plugins."),
    ("K-Dense-AI/claude-scientific-skills", "Scientific libraries, databases and writing."),
    ("coreyhaines31/marketingskills", "Copywriting, search, pricing and growth."),
];

pub fn featured(_: &Call, _: api::Featured) -> Result<Suggestions> {
    let suggestion = |(source, description): (&str, &str)| Suggestion {
        name: source.to_owned(),
        description: description.to_owned(),
        source: source.to_owned(),
        installs: None,
    };
    Ok(Suggestions { suggestions: FEATURED.map(suggestion).into() })
}

pub fn search(call: &Call, request: api::SearchDirectory) -> Result<Suggestions> {
    let listings = with_network(&call.library().config, call.options, |it| {
        skillyard_fetch::search_directory(&request.text, it)
    });
    let listings = listings.map_err(|error| match error.problem().code.as_str() {
        "offline" => {
            let hint = "Everything else works offline. Check your connection and proxy settings.";
            problem!(
                "offline",
                "skills.sh cannot be searched now. {cause}",
                hint,
                cause = error.problem().message
            )
            .into()
        }
        _ => error,
    })?;
    let suggestions = (listings.into_iter())
        .map(|it| Suggestion {
            name: it.name,
            description: it.repository,
            source: it.source,
            installs: it.installs,
        })
        .collect();
    Ok(Suggestions { suggestions })
}
