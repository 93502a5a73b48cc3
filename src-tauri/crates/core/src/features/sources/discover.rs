//! Places to find skills.

use crate::Result;
use crate::api::{self, Code, Suggestion, Suggestions};
use crate::config::network::with_network;
use crate::write::Call;
use skillyard_skill::Phrase;

const FEATURED: [(&str, Phrase); 8] = [
    ("anthropics/skills", phrase!("Anthropic's own: documents, design, and making skills.")),
    ("openai/skills", phrase!("OpenAI's catalogue for Codex.")),
    ("obra/superpowers", phrase!("A way of working: plan, test first, debug with method.")),
    ("vercel-labs/agent-skills", phrase!("React, Next.js and web design, from Vercel.")),
    ("github/awesome-copilot", phrase!("Hundreds of skills from GitHub's community.")),
    ("wshobson/agents", phrase!("Software engineering and operations, grouped in plugins.")),
    ("K-Dense-AI/claude-scientific-skills", phrase!("Scientific libraries, databases and writing.")),
    ("coreyhaines31/marketingskills", phrase!("Copywriting, search, pricing and growth.")),
];

pub fn featured(_: &Call, _: api::Featured) -> Result<Suggestions> {
    let suggestion = |(source, description): (&str, Phrase)| Suggestion {
        name: source.to_owned(),
        description: description.english().to_owned(),
        source: source.to_owned(),
        installs: None,
    };
    Ok(Suggestions { suggestions: FEATURED.map(suggestion).into() })
}

pub fn search(call: &Call, request: api::SearchDirectory) -> Result<Suggestions> {
    let listings = with_network(&call.library().config, call.options, |it| {
        skillyard_fetch::search_directory(&request.text, it)
    });
    let listings = listings.map_err(|error| match error.problem().code {
        Code::Offline => {
            let hint = phrase!("Everything else works offline. Check your connection and proxy settings.");
            problem!(
                Code::Offline,
                "skills.sh cannot be searched now. {cause}",
                hint,
                cause = error.problem().cause()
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
