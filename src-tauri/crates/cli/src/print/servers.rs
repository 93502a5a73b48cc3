//! MCP servers, their tools, and their entries in agents' files.

use super::Page;
use super::text::*;
use skillyard_core::api::{
    EntryChange, EntryState, FileChange, LinkAction, Server, ServerStatus, ServerTool, Servers, ToolInputs,
};

fn status(server: &Server) -> Span {
    match server.status {
        ServerStatus::Unchecked => dim("not checked"),
        ServerStatus::Ready => good("ready"),
        ServerStatus::ToolsChanged => warn("tools changed"),
        ServerStatus::NotApproved => warn("not approved"),
        ServerStatus::ConnectionMissing => warn("not connected"),
        ServerStatus::CommandNotFound => bad("command not found"),
        ServerStatus::FolderMissing => bad("folder missing"),
        ServerStatus::Unreachable => bad("unreachable"),
        ServerStatus::Unauthorized => bad("authorisation refused"),
        ServerStatus::Crashed => bad("crashed"),
        ServerStatus::TimedOut => bad("timed out"),
        ServerStatus::InvalidAnswer => bad("invalid answer"),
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
            let tools = plain(count(server.tools.len(), "tool"));
            let off = dim("off").when(!server.enabled);
            [strong(&server.name), status(server), tools, off, checked(server), dim(address(server))]
        }));
        for problem in servers.iter().filter_map(|server| server.problem.as_ref()).chain(problems) {
            self.gap();
            self.problem(problem);
        }
        if servers.is_empty() && problems.is_empty() {
            self.next("There is no server. To add one:", &["server", "add", "--help"]);
        }
    }

    pub fn server(&mut self, server: &Server) {
        let launch = &server.launch;
        self.line([strong(&server.name), accent(&server.version), status(server), checked(server)]);
        let variables = launch.variables.iter().map(|(name, value)| ("Variable", format!("{name}={value}")));
        let headers = launch.headers.iter().map(|(name, value)| ("Header", format!("{name}: {value}")));
        let facts = [
            (if launch.url.is_some() { "URL" } else { "Runs" }, address(server)),
            ("In", launch.folder.as_deref().map(short).unwrap_or_default()),
            ("Connection", launch.connection.clone().unwrap_or_default()),
        ];
        self.facts(facts.into_iter().chain(variables).chain(headers));
        self.gap();
        self.tools(&server.tools);
        self.gap();
        self.columns(server.entries.iter().map(|entry| {
            let state = match entry.state {
                EntryState::Registered => good("registered"),
                EntryState::Missing => warn("missing"),
                EntryState::Theirs => warn("your own entry"),
                EntryState::Unreadable => bad("cannot be edited"),
            };
            [plain(&entry.agent), state, dim(short(&entry.path))]
        }));
        server.problem.iter().for_each(|problem| self.problem(problem));
    }

    pub fn tools(&mut self, tools: &[ServerTool]) {
        self.table(tools.iter().map(|tool| {
            let access = match (tool.writes, tool.destructive) {
                (false, _) => plain("read"),
                (true, false) => warn("write"),
                (true, true) => warn("write, destructive"),
            };
            let change = match tool.change {
                Some(FileChange::Added) => accent("new"),
                Some(FileChange::Changed) => warn("changed"),
                Some(FileChange::Removed) => bad("gone"),
                None => Span::default(),
            };
            [good("✓").when(tool.approved), strong(&tool.name), access, change, dim(&tool.description)]
        }));
        for tool in tools.iter().filter(|tool| !tool.hunks.is_empty() || !tool.findings.is_empty()) {
            self.gap();
            self.line([strong(&tool.name)]);
            tool.hunks.iter().for_each(|hunk| self.hunk(hunk));
            self.columns(
                tool.findings.iter().map(|it| [warn(it.rule.replace('_', " ")), plain(&it.excerpt)]),
            );
        }
    }

    pub fn parameters(&mut self, tools: &[ToolInputs]) {
        for tool in tools {
            self.gap();
            self.line([strong(&tool.name), dim("takes nothing").when(tool.parameters.is_empty())]);
            self.indented(|page| {
                page.table(tool.parameters.iter().map(|it| {
                    [
                        plain(&it.name),
                        accent(&it.kind),
                        warn("required").when(it.required),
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
            self.line([sign, dim(format!("server {} in {}", change.server, short(&change.path)))]);
        }
    }
}
