//! Runs the scripts that ship in the built-in skills, as an agent would.
#![cfg(unix)]

mod gmail;
mod slack;
mod stand_in;
mod web;

use serde_json::{Value, json};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};

const CSV: &str = "csv-analysis/scripts/profile_csv.py";
const GMAIL: &str = "gmail-inbox/scripts/gmail.py";
const PDF: &str = "pdf-extract/scripts/extract_pdf.py";
const SLACK: &str = "slack-messages/scripts/slack.py";
const SQLITE: &str = "sqlite-explore/scripts/explore_sqlite.py";
const TRANSLATION: &str = "translate/scripts/check_translation.py";
const PAGE: &str = "web-extract/scripts/extract_page.py";
const ACTIVITY: &str = "weekly-report/scripts/git_activity.py";

fn skills() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("skills")
}

/// A folder that is both the home and the working directory of what runs in it.
struct Scratch(tempfile::TempDir);

impl Scratch {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    fn command(&self, program: impl AsRef<Path>, args: &[&str]) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(args).current_dir(&self.0).env_clear();
        command.env("PATH", env::var_os("PATH").unwrap()).env("HOME", self.0.path());
        command
    }

    fn run(&self, script: &str, args: &[&str]) -> Output {
        self.command(skills().join(script), args).output().unwrap()
    }

    fn json(&self, script: &str, args: &[&str]) -> Value {
        serde_json::from_str(&succeed(&mut self.command(skills().join(script), args))).unwrap()
    }

    fn profile(&self, table: impl AsRef<[u8]>, options: &[&str]) -> Value {
        self.write("t.csv", table);
        self.json(CSV, &[&["t.csv"], options].concat())
    }
}

fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
fn assert_refused(output: Output, cause: &str) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{message}");
    assert!(message.contains(cause) && !message.contains("Traceback"), "{message}");
}

#[track_caller]
fn assert_warns(report: &Value, text: &str) {
    assert!(report["warnings"].to_string().contains(text), "{report}");
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// Each text is one page; an empty one stands for a scan.
fn pdf(pages: &[&str]) -> String {
    let kids: Vec<_> = (0..pages.len()).map(|page| format!("{} 0 R", 3 + 2 * page)).collect();
    let mut objects = vec![
        "<</Type/Catalog/Pages 2 0 R>>".to_owned(),
        format!("<</Type/Pages/Count {}/Kids[{}]/MediaBox[0 0 600 800]>>", pages.len(), kids.join(" ")),
    ];
    for text in pages {
        let font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Courier>>>>>>";
        objects.push(format!("<</Type/Page/Parent 2 0 R/Contents {} 0 R{font}>>", objects.len() + 2));
        let stream = format!("BT /F 12 Tf 14 TL 50 700 Td ({}) Tj ET", text.replace('\n', ") Tj T* ("));
        objects.push(format!("<</Length {}>>\nstream\n{stream}\nendstream", stream.len()));
    }
    let size = objects.len() + 1;
    let mut file = "%PDF-1.4\n".to_owned();
    let mut xref = format!("xref\n0 {size}\n0000000000 65535 f \n");
    for (index, object) in objects.iter().enumerate() {
        xref += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{} 0 obj\n{object}\nendobj\n", index + 1);
    }
    format!("{file}{xref}trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{}\n%%EOF\n", file.len())
}

#[test]
fn every_script_is_executable_and_tested_here() {
    let mut scripts = Vec::new();
    for entry in walkdir::WalkDir::new(skills()).sort_by_file_name().into_iter().map(Result::unwrap) {
        if entry.file_type().is_file() && fs::read(entry.path()).unwrap().starts_with(b"#!") {
            assert_ne!(entry.metadata().unwrap().permissions().mode() & 0o100, 0, "{entry:?}");
            scripts.push(entry.into_path());
        }
    }
    let tested = [CSV, GMAIL, PDF, SLACK, SQLITE, TRANSLATION, PAGE, ACTIVITY];
    assert_eq!(scripts, tested.map(|script| skills().join(script)));
}

const SALES: &str = "day,shop,amount\n2024-01-15,Café,1234.50\n2024-02-03,北京,-15.25\n2024-02-03,北京,-15.25\n\
                     2024-03-28,Café,\n";

#[test]
fn csv_gives_the_same_figures_however_it_was_saved() {
    let scratch = Scratch::new();
    let expected = json!({"warnings": [], "rows": 4, "duplicate_rows": 1, "columns": [
        {"name": "day", "type": "date", "missing": 0, "distinct": 3, "min": "2024-01-15", "max": "2024-03-28"},
        {"name": "shop", "type": "text", "missing": 0, "distinct": 2, "commonest": [["Café", 2], ["北京", 2]]},
        {"name": "amount", "type": "number", "missing": 1, "distinct": 2,
         "min": -15.25, "median": -15.25, "max": 1234.5, "sum": 1204.0},
    ]});
    for table in [
        SALES.into(),
        format!("\u{feff}{}", SALES.replace('\n', "\r\n\r\n")).into(),
        utf16(&SALES.replace(',', "\t")),
        SALES.replace(',', ";").replace('.', ",").replace("1234", "1.234").into(),
        SALES.replace("-15.25", "(15.25)").replace("1234.50", "\"1,234.50\"").into(),
        SALES.replacen('é', "e\u{301}", 1).replace("2024-03-28", "28 Mar 2024").into(),
    ] {
        assert_eq!(scratch.profile(&table, &[]), expected, "{}", String::from_utf8_lossy(&table));
    }
}

#[test]
fn csv_leaves_out_titles_and_totals_and_says_so() {
    let report = Scratch::new().profile(format!("Sales,,\n\n{SALES}Total,,1204\nSource: tills\n"), &[]);
    assert_eq!((&report["rows"], &report["columns"][2]["sum"]), (&json!(4), &json!(1204.0)));
    for warning in ["line 1 as above the header", "line 8 as a total", "line 9 as a note"] {
        assert_warns(&report, warning);
    }
}

#[test]
fn csv_does_not_guess_what_could_mean_two_things() {
    let scratch = Scratch::new();
    let table = "day;amount;zip;shop;price;due date\n01/02/2024;1.234;01234;North;$5;45306\n\
                 03/02/2024;2.500;90210;north;€6;45325\n";
    let report = scratch.profile(table, &[]);
    for warning in ["--dates", "--decimal", "may be one value", "mixes $ and €", "spreadsheet dates"] {
        assert_warns(&report, warning);
    }
    assert!((0..5).all(|column| report["columns"][column].get("max").is_none()), "{report}");

    let report = scratch.profile(table, &["--dates", "dmy", "--decimal", ","]);
    assert_eq!(report["columns"][0]["max"], "2024-02-03");
    assert_eq!(report["columns"][1]["sum"], 3734.0);
}

#[test]
fn csv_names_the_cause_when_it_cannot_read() {
    let scratch = Scratch::new();
    let legacy = b"shop,n\nCaf\xe9,1\n";
    for (table, cause) in [
        (&legacy[..], "--encoding"),
        (b"a,b\n1,2\n3,4,5\n", "line 3 has 3 cells"),
        (b"a,b\n1,\"2\n3,4\n", "line 2"),
        (b"", "no rows"),
    ] {
        scratch.write("t.csv", table);
        assert_refused(scratch.run(CSV, &["t.csv"]), cause);
    }
    assert_eq!(scratch.profile(legacy, &["--encoding", "cp1252"])["columns"][0]["commonest"][0][0], "Café");
}

#[test]
fn pdf_text_comes_with_page_numbers_and_scans_are_named() {
    let scratch = Scratch::new();
    scratch.write("a b.pdf", pdf(&["Annual report", "", "Net\nrevenue: 42"]));
    let (first, third) =
        (json!({"page": 1, "text": "Annual report"}), json!({"page": 3, "text": "Net\nrevenue: 42"}));
    assert_eq!(scratch.json(PDF, &["a b.pdf"]), json!({"pages": [first, third], "pages_without_text": [2]}));
    for options in [&["--find", "net revenue"][..], &["--pages", "2-3", "--layout"]] {
        let report = scratch.json(PDF, &[&["a b.pdf"], options].concat());
        assert_eq!(report, json!({"pages": [third], "pages_without_text": [2]}));
    }
    scratch.write("not.pdf", "<html>");
    assert_refused(scratch.run(PDF, &["not.pdf"]), "not.pdf");
}

#[test]
fn pdf_says_what_to_install_when_poppler_is_missing() {
    let scratch = Scratch::new();
    let python = succeed(&mut scratch.command("python3", &["-c", "import sys; print(sys.executable)"]));
    let mut command = scratch.command(python.trim(), &[skills().join(PDF).to_str().unwrap(), "a.pdf"]);
    assert_refused(command.env("PATH", scratch.0.path()).output().unwrap(), "apt install poppler-utils");
}

#[test]
fn sqlite_is_described_and_queried_but_never_written() {
    let scratch = Scratch::new();
    let file = "my #1?.db";
    let sql = r#"CREATE TABLE users(id INTEGER PRIMARY KEY, name TEXT, photo BLOB);
        CREATE TABLE "order ""x"(user REFERENCES users(id)); CREATE INDEX by_name ON users(name);
        INSERT INTO users VALUES (1, 'O''Neil', x'0102'), (2, '李', NULL);"#;
    let create = "import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.argv[2])";
    succeed(&mut scratch.command("python3", &["-c", create, file, sql]));
    let before = fs::read(scratch.0.path().join(file)).unwrap();

    let tables = &scratch.json(SQLITE, &[file])["tables"];
    assert_eq!(tables[0]["foreign_keys"], json!([{"from": "user", "table": "users", "to": "id"}]));
    assert_eq!(tables[1]["rows"], 2);
    assert_eq!(tables[1]["indexes"], json!([{"name": "by_name", "unique": 0, "columns": "name"}]));
    let found = scratch
        .json(SQLITE, &[file, "--query", "SELECT photo FROM users WHERE name = ?", "--param", "O'Neil"]);
    assert_eq!(found, json!({"columns": ["photo"], "rows": [["<blob, 2 bytes>"]], "truncated": false}));
    let cut =
        scratch.json(SQLITE, &[file, "--query", "SELECT name FROM users ORDER BY id DESC", "--limit", "1"]);
    assert_eq!(cut, json!({"columns": ["name"], "rows": [["李"]], "truncated": true}));

    assert_refused(scratch.run(SQLITE, &[file, "--query", "DROP TABLE users"]), "readonly");
    assert_refused(scratch.run(SQLITE, &[file, "--query", "VACUUM INTO 'copy.db'"]), "authoriz");
    assert_refused(scratch.run(SQLITE, &["absent.db"]), "absent.db");
    assert_eq!(fs::read(scratch.0.path().join(file)).unwrap(), before);
    assert_eq!(fs::read_dir(&scratch.0).unwrap().count(), 1);
}

#[test]
fn translation_check_finds_damaged_placeholders() {
    let scratch = Scratch::new();
    scratch.write("en", "Hi {name}, %s has %d files. See https://example.com/a.\n```\nls\n```\n");
    scratch.write(
        "good",
        utf16("{name}，%s 有 %d 个文件。见https://example.com/a页面。\r\n```\r\nls\r\n```\r\n"),
    );
    scratch.write("bad", "{姓名}，%d 个文件属于 %s。见 https://example.com/b\n```\nls\n```\n");
    let clean = json!({"lost": [], "added": [], "placeholders_reordered": false});
    assert_eq!(scratch.json(TRANSLATION, &["en", "good"]), clean);

    let output = scratch.run(TRANSLATION, &["en", "bad"]);
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(
        serde_json::from_slice::<Value>(&output.stdout).unwrap(),
        json!({"lost": ["{name}", "https://example.com/a"], "added": ["https://example.com/b"],
               "placeholders_reordered": true})
    );
}

#[test]
fn git_activity_covers_one_author_and_week_on_every_branch() {
    let scratch = Scratch::new();
    assert_refused(scratch.run(ACTIVITY, &["absent"]), "absent");
    let git = |args: &[&str]| succeed(&mut scratch.command("git", args));
    let commit = |author: &str, date: &str, subject: &str| {
        scratch.write("src/支付/file", subject);
        git(&["add", "src"]);
        let name = format!("user.name={author}");
        git(&["-c", &name, "-c", "user.email=dev@example.com", "commit", "--date", date, "-m", subject]);
    };
    git(&["init", "--initial-branch=main"]);
    commit("Mei", "2025-03-02T23:59:00+08:00", "Too early");
    commit("Mei", "2025-03-03T00:01:00+08:00", "Retry payments");
    commit("Tom", "2025-03-04T10:00:00+08:00", "Someone else's");
    git(&["switch", "--create", "refunds"]);
    commit("Mei", "2025-03-09T23:59:00+08:00", "退款");
    commit("Mei", "2025-03-10T00:01:00+08:00", "Too late");
    git(&["switch", "main"]);

    let report =
        &scratch.json(ACTIVITY, &[".", "--until", "2025-03-09", "--author", "mei"])["repositories"][0];
    let commits: Value = report["commits"]
        .as_array()
        .unwrap()
        .iter()
        .map(|c| json!([c["date"], c["subject"], c["in_head"]]))
        .collect();
    assert_eq!(commits, json!([["2025-03-03", "Retry payments", true], ["2025-03-09", "退款", false]]));
    assert_eq!(report["commits_by_folder"], json!({"src/支付": 2}));
}
