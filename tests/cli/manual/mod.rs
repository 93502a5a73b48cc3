//! Runs the commands of README.md and docs/*.md as they stand there, each page in a home of its own.

mod givens;
mod guides;
mod left_out;
mod mentions;
mod page;
mod reader;
mod reference;
mod web;

use reader::Reader;

/// A test for each part, which its function prepares and may step through.
macro_rules! parts {
    ($($module:ident::$name:ident: $part:literal,)*) => {
        const PREPARED: &[&str] = &[$($part),*];
        $(#[test]
        fn $name() {
            let mut reader = Reader::of($part);
            $module::$name(&mut reader);
            reader.finish();
        })*
    };
}

parts! {
    guides::readme: "README.md",
    guides::everyday: "docs/everyday.md",
    guides::working_folders: "docs/working-folders.md",
    guides::secrets: "docs/secrets.md",
    guides::writing_skills: "docs/writing-skills.md",
    guides::own_repository: "docs/your-repository.md",
    guides::testing: "docs/testing.md",
    guides::projects: "docs/projects.md",
    guides::updates: "docs/updates.md",
    guides::teams: "docs/teams.md",
    guides::sync: "docs/sync.md",
    guides::s3: "docs/s3.md",
    guides::site: "docs/site.md",
    guides::mcp_servers: "docs/mcp-servers.md",
    guides::run: "docs/run.md",
    guides::connections: "docs/connections.md",
    guides::preview: "docs/preview.md",
    guides::http: "docs/http.md",
    guides::formats: "docs/formats.md",
    reference::introduction: "docs/cli.md",
    reference::browse: "docs/cli.md#browse",
    reference::see_what_agents_see: "docs/cli.md#see-what-agents-see",
    reference::keep_it_small: "docs/cli.md#keep-it-small",
    reference::get_skills: "docs/cli.md#get-skills",
    reference::use_them: "docs/cli.md#use-them",
    reference::in_working_folders: "docs/cli.md#working-folders",
    reference::in_projects: "docs/cli.md#projects",
    reference::connect_accounts: "docs/cli.md#connect-accounts",
    reference::run_agents: "docs/cli.md#run-agents",
    reference::write: "docs/cli.md#write",
    reference::test: "docs/cli.md#test",
    reference::sync_and_share: "docs/cli.md#sync-and-share",
    reference::open_to_agents: "docs/cli.md#open-to-agents-and-scripts",
    reference::secrets_of_mail: "docs/cli.md#secrets",
    reference::look_back: "docs/cli.md#look-back",
}

#[test]
fn every_other_page_needs_nothing_prepared() {
    let commands = page::all().into_iter().flat_map(|page| page.commands);
    let mut parts: Vec<String> = commands.filter(left_out::is_run).map(|command| command.part).collect();
    parts.dedup();
    for part in parts.iter().filter(|part| !PREPARED.contains(&part.as_str())) {
        Reader::of(part).finish();
    }
}
