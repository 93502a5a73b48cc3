//! Runs the commands of README.md and the pages in docs as they stand there, each part in a home of its own.
//!
//! A part starts at the top of a page, and at each heading that is listed below.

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
    givens::first_screen: "README.md",
    guides::readme: "README.md#from-someone-elses-skill-to-your-teams",
    givens::tutorial: "docs/tutorial.md",
    guides::everyday: "docs/guide/skills.md",
    guides::updates: "docs/guide/skills.md#adopting-and-updating",
    guides::working_folders: "docs/guide/working-folders.md",
    guides::secrets: "docs/guide/working-folders.md#secrets",
    guides::writing_skills: "docs/guide/writing.md",
    guides::own_repository: "docs/guide/writing.md#working-in-a-repository",
    guides::testing: "docs/guide/testing.md",
    guides::preview: "docs/guide/usage.md",
    guides::projects: "docs/guide/projects.md",
    guides::run: "docs/guide/projects.md#running-an-agent",
    guides::sync: "docs/guide/sharing.md",
    guides::teams: "docs/guide/sharing.md#teams",
    guides::s3: "docs/guide/sharing.md#buckets-and-hand-off-files",
    guides::site: "docs/guide/sharing.md#a-static-site",
    guides::connections: "docs/guide/connections.md",
    guides::mcp_servers: "docs/guide/connections.md#mcp-servers",
    guides::formats: "docs/reference/formats.md",
    guides::http: "docs/reference/api.md#http",
    reference::introduction: "docs/reference/cli.md",
    reference::browse: "docs/reference/cli.md#browse",
    reference::see_what_agents_see: "docs/reference/cli.md#see-what-agents-see",
    reference::keep_it_small: "docs/reference/cli.md#keep-it-small",
    reference::get_skills: "docs/reference/cli.md#get-skills",
    reference::use_them: "docs/reference/cli.md#use-them",
    reference::in_working_folders: "docs/reference/cli.md#working-folders",
    reference::in_projects: "docs/reference/cli.md#projects",
    reference::connect_accounts: "docs/reference/cli.md#connect-accounts",
    reference::run_agents: "docs/reference/cli.md#run-agents",
    reference::write: "docs/reference/cli.md#write",
    reference::test: "docs/reference/cli.md#test",
    reference::sync_and_share: "docs/reference/cli.md#sync-and-share",
    reference::open_to_agents: "docs/reference/cli.md#open-to-agents-and-scripts",
    reference::secrets_of_mail: "docs/reference/cli.md#secrets",
    reference::look_back: "docs/reference/cli.md#look-back",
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
