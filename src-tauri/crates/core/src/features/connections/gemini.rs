//! Asking the Gemini API for an image.

use super::web::Web;
use crate::api::{Code, Secret};
use crate::{Config, Options, Result};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use oauth2::http::Request;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::time::Duration;

const USUAL_URL: &str = "https://generativelanguage.googleapis.com";
const USUAL_MODEL: &str = "gemini-3.1-flash-image";
const MAX_ANSWER_BYTES: u64 = 14 << 20;
const PATIENCE: Duration = Duration::from_secs(180);

#[derive(Serialize, Deserialize)]
pub struct Image {
    pub media_type: String,
    base64: String,
}

impl Image {
    /// Its bytes, and the extension for a file of them.
    pub fn decoded(&self) -> Result<(Vec<u8>, &'static str)> {
        let kinds = [("image/png", "png"), ("image/jpeg", "jpg"), ("image/webp", "webp")];
        let extension = kinds.into_iter().find(|(kind, _)| *kind == self.media_type).map(|(_, it)| it);
        let unreadable = problem!(Code::NoImage, "Gemini's image cannot be read.", "Try again.");
        Ok(BASE64_STANDARD.decode(&self.base64).ok().zip(extension).ok_or(unreadable)?)
    }
}

pub fn generate_image(
    config: &Config,
    key: &Secret,
    prompt: &str,
    aspect_ratio: Option<&str>,
) -> Result<Image> {
    let setting =
        |name: &str, usual| config.env.get(name).filter(|it| !it.is_empty()).map_or(usual, String::as_str);
    let server = setting("SKILLYARD_GEMINI_URL", USUAL_URL).trim_end_matches('/');
    let url =
        format!("{server}/v1beta/models/{}:generateContent", setting("SKILLYARD_IMAGE_MODEL", USUAL_MODEL));
    let mut body = json!({
        "contents": [{ "role": "user", "parts": [{ "text": prompt }] }],
        "generationConfig": { "responseModalities": ["TEXT", "IMAGE"] },
    });
    if let Some(ratio) = aspect_ratio {
        body["generationConfig"]["imageConfig"] = json!({ "aspectRatio": ratio });
    }
    let options = Options::default();
    let web = Web::new(config, &options).for_slow_answers(MAX_ANSWER_BYTES, PATIENCE);
    web.hide([key]);
    let request =
        Request::post(url).header("x-goog-api-key", key.expose()).header("content-type", "application/json");
    let answer = web.ask(request, serde_json::to_vec(&body)?)?;

    let candidate = &answer.json["candidates"][0];
    let parts = || candidate["content"]["parts"].as_array().into_iter().flatten();
    // While it thinks, it may draw sketches.
    let drawn = parts().rfind(|part| part["thought"] != true && part["inlineData"].is_object());
    let text = |value: &Value| value.as_str().map(String::from);
    if let Some((media_type, base64)) =
        drawn.and_then(|it| text(&it["inlineData"]["mimeType"]).zip(text(&it["inlineData"]["data"])))
    {
        return Ok(Image { media_type, base64 });
    }
    let reasons = [&answer.json["error"]["message"], &answer.json["promptFeedback"]["blockReason"]];
    let said = parts().map(|part| &part["text"]).chain([&candidate["finishReason"]]);
    let cause = reasons.into_iter().chain(said).find_map(text).unwrap_or_else(|| answer.status.to_string());
    let hint = match answer.status.is_success() {
        true => phrase!("Describe the image in other words."),
        false => phrase!("The user can check the key of the connection gemini, and its quota."),
    };
    refuse!(Code::NoImage, "Gemini made no image: {cause}", hint, cause = web.quote(&cause));
}
