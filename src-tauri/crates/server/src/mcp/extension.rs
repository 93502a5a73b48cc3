//! MCP's Skills extension: each skill's header and files, under `skill://NAME/`.

use super::{Reply, internal};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use rmcp::ErrorData;
use rmcp::model::{
    GetSkillResult, ListResourceTemplatesResult, ListResourcesResult, ListSkillsResult,
    PaginatedRequestParams, ReadResourceResult, Resource, ResourceContents, ResourceTemplate, SKILL_MD,
    Skill, SkillResource, SkillResources,
};
use skillyard_core::api::{self, Code, ServedFile, ServedSkill};
use skillyard_core::{Options, Service};

const SCHEME: &str = "skill://";
const PAGE: usize = 50;
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b'/');

fn uri(name: &str, path: &str) -> String {
    format!("{SCHEME}{}", utf8_percent_encode(&format!("{name}/{path}"), ESCAPED))
}

/// The skill's name and the file's path.
fn parts(uri: &str) -> Reply<(String, String)> {
    let decoded = |part| Some(percent_decode_str(part).decode_utf8().ok()?.into_owned());
    let split = uri.strip_prefix(SCHEME).and_then(|rest| rest.split_once('/'));
    split.and_then(|(name, path)| decoded(name).zip(decoded(path))).ok_or_else(|| unknown(uri))
}

fn unknown(uri: &str) -> ErrorData {
    ErrorData::invalid_params(format!("Nothing is served at {uri}."), None)
}

/// None if the specification refuses it, as one such entry would spoil a whole page.
fn entry(ServedSkill { name, header, files, .. }: ServedSkill) -> Option<Skill> {
    let file =
        |it: ServedFile| SkillResource::new(uri(&name, &it.path), format!("sha256:{}", it.sha256), it.size);
    let files = SkillResources::Files(files.into_iter().map(file).collect());
    let skill = Skill::new(uri(&name, SKILL_MD), serde_json::from_value(header).ok()?, files);
    skill.validate().is_ok().then_some(skill)
}

/// The cursor is the last skill's URI, so a change between two pages repeats and skips nothing.
pub async fn list(service: &Service, page: Option<PaginatedRequestParams>) -> Reply<ListSkillsResult> {
    let cursor = page.and_then(|page| page.cursor).map(|cursor| parts(&cursor)).transpose();
    let cursor = cursor.map_err(|_| ErrorData::invalid_params("This server gave no such cursor.", None))?;
    let request = api::ListServed { limit: PAGE, after: cursor.map(|(name, _)| name), only: None };
    let served = service.run(request, Options::default()).await.map_err(internal)?;
    let next_cursor = served.skills.last().filter(|_| served.more).map(|last| uri(&last.name, SKILL_MD));
    let skills = served.skills.into_iter().filter_map(entry).collect();
    Ok(ListSkillsResult { next_cursor, ..ListSkillsResult::with_all_items(skills) })
}

pub async fn get(service: &Service, uri: &str) -> Reply<GetSkillResult> {
    let request = api::ListServed { limit: 1, after: None, only: Some(parts(uri)?.0) };
    let served = service.run(request, Options::default()).await.map_err(internal)?;
    let skill = served.skills.into_iter().filter_map(entry).find(|skill| skill.uri == uri);
    skill.map(GetSkillResult::new).ok_or_else(|| unknown(uri))
}

/// Each skill's SKILL.md, for clients without the extension.
pub async fn resources(
    service: &Service,
    page: Option<PaginatedRequestParams>,
) -> Reply<ListResourcesResult> {
    let ListSkillsResult { skills, next_cursor, .. } = list(service, page).await?;
    let resource = |Skill { uri, frontmatter, .. }| {
        Resource::new(uri, frontmatter.name)
            .with_description(frontmatter.description)
            .with_mime_type("text/markdown")
    };
    let resources = skills.into_iter().map(resource).collect();
    Ok(ListResourcesResult { next_cursor, ..ListResourcesResult::with_all_items(resources) })
}

pub fn templates() -> ListResourceTemplatesResult {
    let template = ResourceTemplate::new("skill://{name}/{+path}", "skill-file");
    ListResourceTemplatesResult::with_all_items(vec![
        template.with_description("A file of an enabled skill."),
    ])
}

pub async fn read(service: &Service, uri: &str) -> Reply<ReadResourceResult> {
    let (name, path) = parts(uri)?;
    let file = match service.run(api::ReadServed { name, path }, Options::default()).await {
        Err(error) if error.problem().code == Code::UnknownFile => return Err(unknown(uri)),
        other => other.map_err(internal)?,
    };
    let contents = if file.binary {
        ResourceContents::blob(file.content, uri)
    } else {
        ResourceContents::text(file.content, uri)
    };
    Ok(ReadResourceResult::new(vec![contents.with_mime_type(file.media_type)]))
}
