//! An agent orders an image, and waits for it.

use super::Assignment;
use crate::Result;
use crate::api::{Asset, Problem};
use crate::deploy::runs::{live, records};
use crate::features::connections::Image;
use crate::features::runs::assets::copy_of;
use crate::features::runs::images::{ANSWER, ImageOrder, LOOK_EVERY, ORDER};
use crate::library::valid_name;
use crate::storage::files;

impl Assignment {
    /// The image becomes an asset of the run, and its file outlasts that.
    pub fn generate_image(&self, order: ImageOrder) -> Result<Asset> {
        let config = &self.library.config;
        let stem =
            valid_name(order.name.as_deref().map_or("image", |name| name.split('.').next().unwrap_or(name)))?;
        let file = live::folder(config, self.id).join(format!("{:016x}.{ORDER}", fastrand::u64(..)));
        files::rewrite_file(&file, &serde_json::to_vec(&order)?)?;
        let answer = file.with_extension(ANSWER);
        while !answer.exists() {
            self.running()?;
            std::thread::sleep(LOOK_EVERY);
        }
        let image = serde_json::from_slice::<Result<Image, Problem>>(&fs_err::read(&answer)?)??;
        fs_err::remove_file(answer)?;
        let (bytes, extension) = image.decoded()?;

        records::keep_books(&self.library, || {
            let mut kept = records::task_record(&self.library, self.id)?;
            let assets = &mut kept.task.assets;
            let mut name = format!("{stem}.{extension}");
            while assets.iter().any(|asset| asset.name == name) {
                name = format!("{}-{name}", assets.len() + 1);
            }
            let path = config.home.join("images").join(self.id.to_string()).join(&name);
            files::create_parent(&path)?;
            files::rewrite_file(&path, &bytes)?;
            fs_err::write(copy_of(config, self.id, assets.len()), &bytes)?;
            let asset = Asset {
                name,
                size: bytes.len() as u64,
                media_type: image.media_type.clone(),
                path: Some(path),
            };
            assets.push(asset.clone());
            self.library.state.put_unlogged(&kept)?;
            Ok(asset)
        })
    }
}
