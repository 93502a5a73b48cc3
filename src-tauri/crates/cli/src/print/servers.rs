//! MCP servers, their tools, and their entries in agents' files.

use super::Page;
use super::text::*;
use skillyard_core::api::{
    EntryChange, EntryState, FileChange, LinkAction, Server, ServerStatus, ServerTool, Servers, ToolInputs,
};

fn status(server: &Server) -> Span {
    match server.status {
        ServerStatus::Unchecked => dim(t!("not checked")),
        ServerStatus::Ready => good(t!("ready")),
        ServerStatus::ToolsChanged => warn(t!("tools changed")),
        ServerStatus::NotApproved => warn(t!("not approved")),
        ServerStatus::ConnectionMissing => warn(t!("not connected")),
        ServerStatus::CommandNotFound => bad(t!("command not found")),
        ServerStatus::FolderMissing => bad(t!("folder missing")),
        ServerStatus::Unreachable => bad(t!("unreachable")),
        ServerStatus::Unauthorized => bad(t!("authorisation refused")),
        ServerStatus::Crashed => bad(t!("crashed")),
        ServerStatus::TimedOut => bad(t!("timed out")),
        ServerStatus::InvalidAnswer => bad(t!("invalid answer")),
    }
}

fn address(server: &Server) -> String {
    server.launch.url.clone().unwrap_or_else(|| shell_words::join(&server.launch.command))
}

fn checked(server: &Server) -> Span {
    dim(server.checked.map(local_time).unwrap_or_default())
}

impl Page {
    pub fn servers(&mut self, Servers { servers, problems }: &Servers) {
        self.table(servers.iter().map(|server| {
            let tools = plain(plural!(server.tools.len(), "{count} tool", "{count} tools"));
            let off = dim(t!("off")).when(!server.enabled);
            [strong(&server.name), status(server), tools, off, checked(server), dim(address(server))]
        }));
        for problem in servers.iter().filter_map(|server| server.problem.as_ref()).chain(problems) {
            self.gap();
            self.problem(problem);
        }
        if servers.is_empty() && problems.is_empty() {
            self.next(t!("There is no server. To add one:"), &["server", "add", "--help"]);
        }
    }

    pub fn server(&mut self, server: &Server) {
        let launch = &server.launch;
        self.line([strong(&server.name), accent(&server.version), status(server), checked(server)]);
        let variables =
            launch.variables.iter().map(|(name, value)| (t!("Variable"), format!("{name}={value}")));
        let headers = launch.headers.iter().map(|(name, value)| (t!("Header"), format!("{name}: {value}")));
        let facts = [
            (if launch.url.is_some() { "URL" } else { t!("Runs") }, address(server)),
            (t!("In"), launch.folder.as_deref().map(short).unwrap_or_default()),
            (t!("Connection"), launch.connection.clone().unwrap_or_default()),
        ];
        self.facts(facts.into_iter().chain(variables).chain(headers));
        self.gap();
        self.tools(&server.tools);
        self.gap();
        self.columns(server.entries.iter().map(|entry| {
            let state = match entry.state {
                EntryState::Registered => good(t!("registered")),
                EntryState::Missing => warn(t!("missing")),
                EntryState::Theirs => warn(t!("your own entry")),
                EntryState::Unreadable => bad(t!("cannot be edited")),
            };
            [plain(&entry.agent), state, dim(short(&entry.path))]
        }));
        server.problem.iter().for_each(|problem| self.problem(problem));
    }

    pub fn tools(&mut self, tools: &[ServerTool]) {
        self.table(tools.iter().map(|tool| {
            let access = match (tool.writes, tool.destructive) {
                (false, _) => plain(t!("read")),
                (true, false) => warn(t!("write")),
                (true, true) => warn(t!("write, destructive")),
            };
            let change = match tool.change {
                Some(FileChange::Added) => accent(t!("new")),
                Some(FileChange::Changed) => warn(t!("changed")),
                Some(FileChange::Removed) => bad(t!("gone")),
                None => Span::default(),
            };
            [good("✓").when(tool.approved), strong(&tool.name), access, change, dim(&tool.description)]
        }));
        for tool in tools.iter().filter(|tool| !tool.hunks.is_empty() || !tool.findings.is_empty()) {
            self.gap();
            self.line([strong(&tool.name)]);
            tool.hunks.iter().for_each(|hunk| self.hunk(hunk));
            self.columns(
                tool.findings.iter().map(|it| [warn(super::skills::rule(&it.rule)), plain(&it.excerpt)]),
            );
        }
    }

    pub fn parameters(&mut self, tools: &[ToolInputs]) {
        for tool in tools {
            self.gap();
            self.line([strong(&tool.name), dim(t!("takes nothing")).when(tool.parameters.is_empty())]);
            self.indented(|page| {
                page.table(tool.parameters.iter().map(|it| {
                    [
                        plain(&it.name),
                        accent(&it.kind),
                        warn(t!("required")).when(it.required),
                        dim(&it.description),
                    ]
                }));
            });
        }
    }

    pub(super) fn entries(&mut self, changes: &[EntryChange]) {
        for change in changes {
            let sign = match change.action {
                LinkAction::Create => good("+"),
                LinkAction::Move => accent("→"),
                LinkAction::Remove => bad("-"),
            };
            self.line([
                sign,
                dim(t!("server {server} in {path}", server = change.server, path = short(&change.path))),
            ]);
        }
    }
}
