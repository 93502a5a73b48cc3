use crate::stand_in::{StandIn, answer};
use crate::{PAGE, Scratch, assert_refused, skills, succeed, utf16};
use serde_json::json;

fn sample(name: &str) -> String {
    skills().join("web-extract/evals/files").join(name).display().to_string()
}

fn csv(page: impl AsRef<[u8]>, options: &[&str]) -> String {
    let scratch = Scratch::new();
    scratch.write("page", page);
    let args = [&["table", "page", "1", "--csv"], options].concat();
    succeed(&mut scratch.command(skills().join(PAGE), &args)).replace('\r', "")
}

#[test]
fn merged_cells_are_filled_in_and_header_rows_joined() {
    let (scratch, page) = (Scratch::new(), sample("ferries.html"));
    let columns = ["Route", "Ticket", "Fare / Summer", "Fare / Winter"];
    assert_eq!(
        scratch.json(PAGE, &["outline", &page])["tables"][1],
        json!({"table": 2, "caption": "Fares in euros", "columns": columns, "rows": 4})
    );
    assert_eq!(
        scratch.json(PAGE, &["table", &page, "2"])[3],
        json!({"Route": "Île Verte", "Ticket": "Bicycle", "Fare / Summer": "3.00", "Fare / Winter": "3.00"})
    );
    assert_refused(scratch.run(PAGE, &["table", &page, "3"]), "the page has 2");
}

#[test]
fn untidy_tables_keep_their_shape() {
    for (table, expected) in [
        ("<tr><th>a<th>a<tr><td>1<br>2</div><td><table><tr><td>x<td>y</table>", "a,a (2)\n1 2,x y\n"),
        ("<tbody><tr><td rowspan=0>1<td>2<tr><td>3<tbody><tr><td>4", "column 1,column 2\n1,2\n1,3\n4,\n"),
        ("<tr><td><th>b<tr><th>r<td colspan=x rowspan=99><![odd]>1<script>2</script>", "column 1,b\nr,1\n"),
        ("<tr><th>a<tr><td>=1+1<tr><td>-2+A1<tr><td>-1.5%", "a\n'=1+1\n'-2+A1\n-1.5%\n"),
        (&format!("<tr><th>a<tr><td>{}deep", "<b>".repeat(2000)), "a\ndeep\n"),
    ] {
        assert_eq!(csv(format!("<table>{table}</table>"), &[]), expected);
    }
    assert_eq!(csv("<table><tr><td>a<tr><td>1", &["--header-rows", "1"]), "a\n1\n");
}

#[test]
fn repeated_elements_become_rows_and_gaps_are_reported() {
    let (scratch, page) = (Scratch::new(), sample("shop.html"));
    let repeated = &scratch.json(PAGE, &["outline", &page])["repeated"];
    assert_eq!(repeated[0], json!({"selector": "li.product", "count": 3, "first": "Sencha €8.40"}));
    let fields = ["--field", "name=h3", "--field", "price=span.price", "--field", "url=h3 a@href"];
    let output = scratch.run(PAGE, &[&["items", &page, "li.product", "--csv"], &fields[..]].concat());
    assert_eq!(
        String::from_utf8_lossy(&output.stdout),
        "name,price,url\r\nSencha,€8.40,https://shop.example.com/tea/sencha\r\n\
         Assam,€5.60,https://shop.example.com/tea/assam\r\n龙井,,https://shop.example.com/rare/longjing\r\n"
    );
    assert_eq!(String::from_utf8_lossy(&output.stderr), "Warning: price is empty in 1 of 3 rows.\n");
    assert_refused(scratch.run(PAGE, &["items", &page, ".absent"]), "Nothing matches");
    assert_refused(scratch.run(PAGE, &["items", &page, "ul > li"]), "Use tags");
}

#[test]
fn a_broken_json_ld_block_does_not_hide_the_others() {
    let scratch = Scratch::new();
    let blocks = ["{oops", r#"{"name": "A &amp; <b>"}"#];
    scratch
        .write("page", blocks.map(|it| format!("<script type='application/ld+json'>{it}</script>")).concat());
    assert_eq!(scratch.json(PAGE, &["json-ld", "page"]), json!([{"name": "A &amp; <b>"}]));
    assert!(String::from_utf8_lossy(&scratch.run(PAGE, &["json-ld", "page"]).stderr).contains("left out"));
}

#[test]
fn the_encoding_is_the_declared_one_and_never_guessed() {
    let table = b"<table><tr><th>\xb1\xb1\xbe\xa9";
    for meta in ["<meta charset=GB2312>", "<meta http-equiv=Content-Type content='text/html; charset=gbk'>"] {
        assert_eq!(csv([meta.as_bytes(), table].concat(), &[]), "北京\n");
    }
    assert_eq!(csv(utf16("<table><tr><th>北京"), &[]), "北京\n");
    assert_eq!(csv(table, &["--encoding", "gb18030"]), "北京\n");
    let scratch = Scratch::new();
    scratch.write("page", table);
    assert_refused(scratch.run(PAGE, &["outline", "page"]), "--encoding");
}

#[test]
fn links_are_completed_from_where_the_page_was_found() {
    let page =
        b"<a href=/>Home</a><main><a href=b>Caf\xe9</a><a name=top></a><a href='//['>Broken</a></main>";
    let site = StandIn::new([
        answer(429, &["Retry-After: 0"], ""),
        answer(301, &["Location: /new/a"], ""),
        answer(200, &["Content-Type: text/html; charset=iso-8859-1"], page),
    ]);
    assert_eq!(
        site.json(PAGE, &["links", &format!("{}/茶", site.url), "--within", "main"]),
        json!([{"text": "Café", "url": format!("{}/new/b", site.url)}, {"text": "Broken", "url": "//["}])
    );
    assert_eq!(site.requests()[0].line, "GET /%E8%8C%B6");
    assert!(site.requests().iter().all(|it| it.authorization.is_none()));
}

#[test]
fn a_page_that_cannot_be_had_names_the_next_step() {
    for (answer, step) in [
        (answer(403, &[], ""), "save the page"),
        (answer(429, &["Retry-After: 900"], ""), "900 seconds"),
        (answer(200, &["Content-Type: application/pdf"], ""), "application/pdf"),
        (b"HTTP/1.0 200 -\r\nContent-Length: 99\r\n\r\n<table>".into(), "broke off"),
    ] {
        let site = StandIn::new([answer]);
        assert_refused(site.run(PAGE, &["outline", &site.url]), step);
    }
    assert_refused(Scratch::new().run(PAGE, &["outline", "absent.html"]), "absent.html");
}
