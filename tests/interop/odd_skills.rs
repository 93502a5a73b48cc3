//! Skills that agents read in different ways.

use crate::support::User;

/// A folder, and what follows `name: FOLDER` in its header.
const AFTER_NAME: &[(&str, &str)] = &[
    ("no-description", "license: MIT"),
    ("empty-description", "description: \"\""),
    ("null-description", "description:"),
    ("number", "description: 1.50"),
    ("date", "description: 2024-01-01"),
    ("list", "description: [a, b]"),
    ("map", "description:\n  a: b"),
    ("colon", "description: Use when: the user says \"go\", or it's late"),
    ("colon-comment", "description: Use when: asked # twice"),
    ("colon-two-lines", "description: Use when: asked\n  and later"),
    ("colon-second-line", "description: Use it\n  and when: asked"),
    ("comment", "description: Counts # of words"),
    ("hint-with-colon", "description: \"Quoted: fine\"\nargument-hint: <a: b>"),
    ("hint-in-brackets", "description: Fine.\nargument-hint: [a] [b]"),
    ("block-and-hint", "description: >-\n  a: b\n  c\nhint: x: y"),
    ("open-list", "description: Fine.\ntags: [a, b"),
    ("open-quote", "description: Fine.\ntags: \"a"),
    ("bad-indent", "description: Fine.\nx:\n    a: b\n  c: d"),
    ("unindented-quote", "description: \"one\ntwo\""),
    ("unindented-list", "description: Fine.\ntags: [\na,\nb\n]"),
    ("unindented-text", "description: one\ntwo"),
    ("backtick", "description: `x` does it"),
    ("stars", "description: **Bold** start"),
    ("tag", "description: !important notes"),
    ("quote-first", "description: \"x\" does y"),
    ("tab-indent", "description: Fine.\nmetadata:\n\ta: b"),
    ("tab-after-key", "description:\tFine."),
    ("control", "description: a\u{7}b"),
    ("twice", "description: one\ndescription: two"),
    ("other-twice", "description: Fine.\na: 1\na: 2"),
    ("literal", "description: |\n  one  two\n\n  three\nx: y"),
    ("folded", "description: >\n  one\n  two"),
    ("spaces", "description: \"  a   b\\tc\\u00a0d\\u3000e \\u200bz 👩\u{200d}🔬 \""),
    ("markup", "description: a <b> & \"c\""),
    ("when", "description: Fine.\nwhen_to_use: |\n  When <x>\n  or y"),
    ("by-hand", "description: Fine.\ndisable-model-invocation: true"),
    ("model-only", "description: Fine.\nuser-invocable: false"),
    ("for-paths", "description: Fine.\npaths: \"*.rs\""),
    ("for-all-paths", "description: Fine.\npaths: [\"**\"]"),
    ("alias", "x: &a Shared.\ndescription: *a"),
    ("text-metadata", "description: Fine.\nmetadata: text"),
    ("dashes", "description: before --- after\nx: y"),
];

/// A folder, and its whole SKILL.md.
const FILES: &[(&str, &[u8])] = &[
    ("renamed", b"---\nname: other-name\ndescription: Fine.\n---\n"),
    ("spaced", b"---\nname: With Space\ndescription: Fine.\n---\n"),
    ("signs", b"---\nname: \"a:b/c.d\"\ndescription: Fine.\n---\n"),
    ("numbered", b"---\nname: 123\ndescription: Fine.\n---\n"),
    ("nameless", b"---\ndescription: Fine.\n---\n"),
    ("marked", b"\xef\xbb\xbf---\nname: marked\ndescription: Fine.\n---\n"),
    ("windows", b"---\r\nname: windows\r\ndescription: Use when: asked\r\nx: |\r\n  a\r\n---\r\nBody\r\n"),
    ("latin", b"---\nname: latin\ndescription: caf\xe9\n---\n"),
    ("blank-first", b"\n---\nname: blank-first\ndescription: Fine.\n---\n"),
    ("headless", b"\n# A title\n"),
    ("unclosed", b"---\nname: unclosed\ndescription: Fine.\n"),
    ("four-dashes", b"---\nname: four-dashes\ndescription: Fine.\n----\nBody"),
    ("empty", b""),
];

pub fn write(user: &User, folder: &str) {
    let file = |name: &str| format!("{folder}/{name}/SKILL.md");
    for (name, header) in AFTER_NAME {
        user.write(file(name), format!("---\nname: {name}\n{header}\n---\n\n## The <first> line\nMore.\n"));
    }
    FILES.iter().for_each(|(name, bytes)| user.write(file(name), bytes));
    for name in ["a_b", "a-b", "ab", "aB2", "a10", "a9", "éa", "Zed", "周报", "with space", &"n".repeat(70)]
    {
        user.skill(folder, name, "Fine.", "");
    }
    user.skill(folder, "long", &"Says <much> 很多. ".repeat(120), "");
    user.write(file("long-title"), "Title word ".repeat(15));
    let wide = "\u{feff}---\nname: wide\ndescription: Fine.\n---\n".encode_utf16();
    user.write(file("wide"), wide.flat_map(u16::to_le_bytes).collect::<Vec<_>>());
}
