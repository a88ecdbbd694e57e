//! Commands and files in the shapes of cubers' and theorists' public reports. Each is made up, and
//! stands for a kind. `cases.tsv` gives the lengths in order, or a word of the refusal.

use crate::support::{Run, Sandbox, source};

#[test]
fn every_report_gets_its_right_answer() {
    let sandbox = Sandbox::new();
    let cases = std::fs::read_to_string(source("tests/fixtures/cases/cases.tsv")).unwrap();
    let mut failures = Vec::new();
    for case in cases.lines().skip(1) {
        let [file, arguments, wanted] = case.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{case}")
        };
        let path = source("tests/fixtures/cases").join(file).display().to_string();
        let words =
            shlex::split(arguments).unwrap().into_iter().map(|word| word.replace("FILE", &path));
        let run = Run::of(sandbox.command("lookup").args(words).args(["--format", "json"]));
        let result = |line: &str| {
            let row: serde_json::Value = serde_json::from_str(line).unwrap();
            row["length"]
                .as_u64()
                .map_or(row["status"].as_str().unwrap().to_owned(), |n| n.to_string())
        };
        let is_right = match wanted.strip_prefix("error: ") {
            Some(word) => run.code == Some(2) && run.err.contains(word),
            None => run.out.lines().map(result).eq(wanted.split(' ')),
        };
        failures.extend((!is_right).then(|| format!("{case}\n{}{}", run.out, run.err)));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
