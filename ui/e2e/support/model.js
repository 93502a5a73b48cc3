const WIDTH = 4;

function safetensors(tensors) {
  const header = {};
  let end = 0;
  for (const [name, rows] of Object.entries(tensors)) {
    const shape = Array.isArray(rows[0]) ? [rows.length, WIDTH] : [WIDTH];
    const start = end;
    end += 4 * rows.flat().length;
    header[name] = { dtype: "F32", shape, data_offsets: [start, end] };
  }
  const json = Buffer.from(JSON.stringify(header));
  const length = Buffer.alloc(8);
  length.writeBigUInt64LE(BigInt(json.length));
  return Buffer.concat([length, json, Buffer.from(new Float32Array(Object.values(tensors).flat(2)).buffer)]);
}

/** The files of a real BERT model with no layers, which knows only that these words mean the same. */
export function modelFiles(...synonyms) {
  const words = ["[UNK]", ...synonyms];
  const zeros = () => Array(WIDTH).fill(0);
  const config = {
    vocab_size: words.length,
    hidden_size: WIDTH,
    num_hidden_layers: 0,
    num_attention_heads: 1,
    intermediate_size: WIDTH,
    hidden_act: "gelu",
    hidden_dropout_prob: 0,
    max_position_embeddings: 128,
    type_vocab_size: 1,
    initializer_range: 0,
    // So large that an unknown word's short vector stays short.
    layer_norm_eps: 1,
    pad_token_id: 0,
  };
  const vocab = Object.fromEntries(words.map((word, id) => [word, id]));
  const tokenizer = {
    version: "1.0",
    added_tokens: [],
    pre_tokenizer: { type: "Whitespace" },
    model: { type: "WordLevel", vocab, unk_token: "[UNK]" },
  };
  return {
    "config.json": Buffer.from(JSON.stringify(config)),
    "tokenizer.json": Buffer.from(JSON.stringify(tokenizer)),
    "model.safetensors": safetensors({
      "embeddings.word_embeddings.weight": [[0, 0, 0.001, -0.001], ...synonyms.map(() => [1, -1, 0, 0])],
      "embeddings.position_embeddings.weight": Array.from({ length: 128 }, zeros),
      "embeddings.token_type_embeddings.weight": [zeros()],
      "embeddings.LayerNorm.weight": Array(WIDTH).fill(1),
      "embeddings.LayerNorm.bias": zeros(),
    }),
  };
}
