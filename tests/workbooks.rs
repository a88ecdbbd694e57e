//! A workbook is read as its sheet shows it. The files are made here, from the XML of their formats.

use std::io::{Cursor, Write};

use crate::support::{Run, Sandbox};

const BOARD: &str = "1634052789";

fn zipped(files: &[(String, String)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// A sheet's XML, from each cell's name and its text, or its attributes and content after a `<`.
fn sheet(cells: &[(&str, &str)], merged: &str) -> String {
    let cell = |&(name, value): &(&str, &str)| {
        let row = name.trim_start_matches(char::is_alphabetic);
        let text = format!(r#"t="inlineStr"><is><t>{value}</t></is>"#);
        format!(
            r#"<row r="{row}"><c r="{name}" {}</c></row>"#,
            value.strip_prefix('<').unwrap_or(&text)
        )
    };
    let cells = String::from_iter(cells.iter().map(cell));
    let merged = String::from_iter(
        merged.split_whitespace().map(|own| format!(r#"<mergeCell ref="{own}"/>"#)),
    );
    format!(
        "<worksheet><sheetData>{cells}</sheetData><mergeCells>{merged}</mergeCells></worksheet>"
    )
}

/// Its styles 1 and 2 are a length of time and a time of day.
fn xlsx(sheets: &[String]) -> Vec<u8> {
    let each = |form: &str| {
        String::from_iter((1..=sheets.len()).map(|n| form.replace('N', &n.to_string())))
    };
    let schema = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |id: &str, kind: &str, to: &str| {
        format!(r#"<Relationship Id="{id}" Type="{schema}/{kind}" Target="{to}"/>"#)
    };
    let listed = each(r#"<sheet name="sN" sheetId="N" r:id="rN"/>"#);
    let files = [
        ("_rels/.rels", format!("<Relationships>{}</Relationships>", link("r", "officeDocument", "xl/workbook.xml"))),
        ("xl/workbook.xml", format!(r#"<workbook xmlns:r="{schema}"><sheets>{listed}</sheets></workbook>"#)),
        ("xl/_rels/workbook.xml.rels", format!("<Relationships>{}</Relationships>", each(&link("rN", "worksheet", "worksheets/N.xml")))),
        ("xl/styles.xml", r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="46"/><xf numFmtId="21"/></cellXfs></styleSheet>"#.to_owned()),
    ];
    let sheets = (1..).zip(sheets).map(|(n, xml)| (format!("xl/worksheets/{n}.xml"), xml.clone()));
    zipped(&Vec::from_iter(
        files.into_iter().map(|(name, xml)| (name.to_owned(), xml)).chain(sheets),
    ))
}

fn ods(rows: &str) -> Vec<u8> {
    let content = format!(
        r#"<office:document-content><office:body><office:spreadsheet><table:table table:name="s">{rows}</table:table></office:spreadsheet></office:body></office:document-content>"#
    );
    let files = [
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest></manifest:manifest>"),
        ("content.xml", &content),
    ];
    zipped(&files.map(|(name, text)| (name.to_owned(), text.to_owned())))
}

fn run(command: &str, options: &str, book: Vec<u8>) -> Run {
    let sandbox = Sandbox::new();
    sandbox.write("book", book);
    sandbox.run(format!("lookup {command} book {options}").trim())
}

fn batch(options: &str, cells: &[(&str, &str)]) -> Run {
    run("batch", options, xlsx(&[sheet(cells, "")]))
}

#[test]
fn a_merged_goal_is_that_of_each_of_its_rows() {
    let cells = [
        ("A1", "board"),
        ("B1", "goal"),
        ("A2", BOARD),
        ("B2", "1234056789"),
        ("A3", "1234056789"),
        ("A5", BOARD),
    ];
    assert_eq!(run("batch", "", xlsx(&[sheet(&cells, "B2:B4")])).column(1), ["1", "0", "2"]);

    let cell = |text: &str, more: &str| {
        format!(
            r#"<table:table-cell office:value-type="string" {more}><text:p>{text}</text:p></table:table-cell>"#
        )
    };
    let row = |cells: [String; 2]| format!("<table:table-row>{}</table:table-row>", cells.concat());
    let rows = [
        row([cell("board", ""), cell("goal", "")]),
        row([cell(BOARD, ""), cell("1234056789", r#"table:number-rows-spanned="2""#)]),
        row([cell("1234056789", ""), "<table:covered-table-cell/>".to_owned()]),
    ];
    assert_eq!(run("batch", "", ods(&rows.concat())).column(1), ["1", "0"]);

    let gap = r#"<table:table-row table:number-rows-repeated="900000"><table:table-cell/></table:table-row>"#;
    let stray = row([
        r#"<table:table-cell table:number-columns-repeated="90"/>"#.to_owned(),
        cell("x", ""),
    ]);
    run("batch", "", ods(&(rows.concat() + gap + &stray))).fails("CM900004");
}

#[test]
fn a_formula_must_have_been_worked_out() {
    let graded = |formula: &str| {
        let cells = [("A1", "board"), ("B1", "moves"), ("A2", BOARD), ("B2", formula)];
        run("grade", "", xlsx(&[sheet(&cells, "")]))
    };
    graded("<><f>TRIM(C2)</f><v/>").fails("cell B2 has never been worked out");
    graded(r#"<t="str"><f>TRIM(C2)</f><v>4 1</v>"#).shows("optimal");
    graded(r#"<t="str"><f>TRIM(C2)</f><v></v>"#).shows("wrong");
    let failed = [("A1", "board"), ("A2", BOARD), ("A3", r#"<t="e"><v>#N/A</v>"#), ("A4", BOARD)];
    assert_eq!(batch("", &failed).column(1), ["2", "error", "2"]);
}

#[test]
fn columns_and_times_are_as_the_sheet_shows_them() {
    let cells = [
        ("C3", "name"),
        ("D3", "x"),
        ("E3", "y"),
        ("C4", "Ann"),
        ("D4", BOARD),
        ("E4", "0123456789"),
    ];
    assert_eq!(batch("--column 4", &cells).column(0), [BOARD]);
    assert_eq!(batch("", &[("C2", "board"), ("C3", BOARD)]).column(1), ["2"]);
    let grid = [("C2", "1"), ("D2", "2"), ("C3", "0"), ("D3", "3")];
    assert_eq!(batch("-p slide-2x2", &grid).column(1), ["1"]);
    let times = [
        ("A1", "board"),
        ("B1", "took"),
        ("C1", "at"),
        ("A2", BOARD),
        ("B2", r#"<s="1"><v>0.0008738425925925926</v>"#),
        ("C2", r#"<s="2"><v>0.4375</v>"#),
    ];
    batch("--format csv", &times).shows(",00:01:15.5,10:30:00\n");
}

#[test]
fn a_far_cell_costs_nothing_on_any_sheet() {
    let boards = [("A1", "board"), ("A2", BOARD)];
    let far = ("XFD1048576", "x");
    let stray = batch("", &[boards[0], boards[1], far]);
    assert_eq!(stray.shows("line 1048576").column(1), ["2", "error"]);
    let second = xlsx(&[sheet(&boards, ""), sheet(&[("A1", "notes"), far], "")]);
    assert_eq!(run("batch", "", second).exits(0).notes("[s2]").column(1), ["2"]);
}
