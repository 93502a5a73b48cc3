//! The files that a run is given. They are copied as it starts, so no later link or edit leads anywhere else.

use crate::api::{Asset, Code};
use crate::deploy::runs::live;
use crate::storage::manifest::folder_name;
use crate::{Config, Result};
use skillyard_skill::decode;
use std::io::Read;
use std::path::PathBuf;

const LARGEST: u64 = 10 << 20;

/// In characters. Agents cut or refuse much longer answers.
const PAGE: usize = 40_000;

pub struct Given {
    pub asset: Asset,
    path: PathBuf,
}

pub enum AssetContent {
    /// `next_offset` is where the text goes on, if it does.
    Text {
        text: String,
        next_offset: Option<usize>,
    },
    Binary {
        base64: String,
    },
}

pub fn given(config: &Config, paths: &[PathBuf]) -> Result<Vec<Given>> {
    let mut all = Vec::<Given>::new();
    for path in paths.iter().map(|path| config.absolute(path)) {
        let refusal =
            |code, message, hint| problem!(code, message, hint, path = path.display(), limit = LARGEST >> 20);
        if !path.is_file() {
            return Err(refusal(
                Code::InvalidAsset,
                phrase!("{path} is not a file."),
                phrase!("Give each file with --asset."),
            )
            .into());
        }
        let metadata = fs_err::metadata(&path)?;
        if metadata.len() > LARGEST {
            let hint = phrase!("Put it in the project, where the agent can read it in parts.");
            return Err(
                refusal(Code::AssetTooLarge, phrase!("{path} is larger than {limit} MiB."), hint).into()
            );
        }
        let mut name = folder_name(&path);
        while all.iter().any(|other| other.asset.name == name) {
            name = format!("{}-{name}", all.len() + 1);
        }
        let media_type = mime_guess::from_path(&path).first_or_octet_stream().to_string();
        all.push(Given { asset: Asset { name, size: metadata.len(), media_type, path: None }, path });
    }
    Ok(all)
}

/// By number, so that no name is ever part of a path.
pub fn copy_of(config: &Config, run: i64, number: usize) -> PathBuf {
    live::folder(config, run).join(format!("asset-{number}"))
}

pub fn copy_in(config: &Config, run: i64, all: &[Given]) -> Result<()> {
    for (number, given) in all.iter().enumerate() {
        let mut original = fs_err::File::open(&given.path)?.take(LARGEST);
        std::io::copy(&mut original, &mut fs_err::File::create_new(copy_of(config, run, number))?)?;
    }
    Ok(())
}

pub fn read(
    config: &Config,
    run: i64,
    all: &[Asset],
    name: &str,
    offset: usize,
) -> Result<(Asset, AssetContent)> {
    let number = all.iter().position(|asset| asset.name == name);
    let is_intact =
        |number: &usize| copy_of(config, run, *number).symlink_metadata().is_ok_and(|it| it.is_file());
    let Some(number) = number.filter(is_intact) else {
        let names: Vec<_> = all.iter().map(|asset| asset.name.as_str()).collect();
        let hint =
            if names.is_empty() { phrase!("It was given none.") } else { phrase!("Its assets are {names}.") };
        refuse!(
            Code::UnknownAsset,
            "This run has no asset \"{name}\".",
            hint,
            name = name,
            names = names.join(", ")
        );
    };
    let asset = all[number].clone();
    let bytes = fs_err::read(copy_of(config, run, number))?;
    let Some(whole) = decode(&bytes).valid() else {
        let base64 = base64::Engine::encode(&base64::engine::general_purpose::STANDARD, bytes);
        return Ok((asset, AssetContent::Binary { base64 }));
    };
    let mut rest = whole.chars().skip(offset);
    let text = rest.by_ref().take(PAGE).collect();
    Ok((asset, AssetContent::Text { text, next_offset: rest.next().map(|_| offset + PAGE) }))
}
