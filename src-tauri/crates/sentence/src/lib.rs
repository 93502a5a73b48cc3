//! Runs a BERT sentence model from a folder, on the CPU.

use std::path::Path;

use candle_core::{DType, Device, Tensor};
use candle_nn::VarBuilder;
use candle_transformers::models::bert::{BertModel, Config, HiddenAct};
use tokenizers::{Tokenizer, TruncationParams};

/// What a model's folder must hold, as Hugging Face lays it out.
pub const FILES: [&str; 3] = [CONFIG, TOKENIZER, WEIGHTS];
const CONFIG: &str = "config.json";
const TOKENIZER: &str = "tokenizer.json";
const WEIGHTS: &str = "model.safetensors";

/// The length that the MiniLM sentence models were trained on.
const MAX_TOKENS: usize = 128;

/// On average. English that is full of product names stays below it.
const MOST_PIECES_IN_A_WORD: f32 = 1.7;

pub type Error = Box<dyn std::error::Error + Send + Sync>;

pub struct Model {
    bert: BertModel,
    tokenizer: Tokenizer,
}

impl Model {
    pub fn load(folder: &Path) -> Result<Self, Error> {
        let mut config: Config = serde_json::from_slice(&fs_err::read(folder.join(CONFIG))?)?;
        if config.hidden_act == HiddenAct::Gelu {
            // Much quicker than the exact curve, and too close to it to change a ranking.
            config.hidden_act = HiddenAct::GeluApproximate;
        }
        let mut tokenizer = Tokenizer::from_bytes(fs_err::read(folder.join(TOKENIZER))?)?;
        let truncation = TruncationParams { max_length: MAX_TOKENS, ..TruncationParams::default() };
        tokenizer.with_padding(None).with_truncation(Some(truncation))?;
        // SAFETY: the file is mapped only while its tensors are copied out, which halves the peak memory.
        // Skillyard never writes to it, and a download puts it in place whole.
        let weights = unsafe {
            VarBuilder::from_mmaped_safetensors(&[folder.join(WEIGHTS)], DType::F32, &Device::Cpu)?
        };
        Ok(Self { bert: BertModel::load(weights, &config)?, tokenizer })
    }

    /// Whether a model that was trained on English alone can read this. It cuts other languages into splinters.
    pub fn takes_for_english(&self, text: &str) -> Result<bool, Error> {
        let words: Vec<_> =
            text.split(|c: char| !c.is_alphabetic()).filter(|it| !it.is_empty()).take(64).collect();
        let foreign = text.chars().filter(|c| c.is_alphabetic() && !c.is_ascii()).count();
        let pieces = self.tokenizer.encode(words.join(" "), false)?.len();
        Ok(foreign * 20 <= text.len() && pieces as f32 <= MOST_PIECES_IN_A_WORD * words.len() as f32)
    }

    /// The mean of the tokens' vectors, at length 1.
    pub fn embed(&self, text: &str) -> Result<Vec<f32>, Error> {
        let tokens = Tensor::new(self.tokenizer.encode(text, true)?.get_ids(), &Device::Cpu)?.unsqueeze(0)?;
        let mean = self.bert.forward(&tokens, &tokens.zeros_like()?, None)?.squeeze(0)?.mean(0)?;
        Ok(mean.broadcast_div(&mean.sqr()?.sum_all()?.sqrt()?)?.to_vec1()?)
    }
}

/// The cosine between two results of [`Model::embed`].
pub fn likeness(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
