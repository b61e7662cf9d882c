//! Runs the `console` examples of the README and the docs.

use std::fs;
use std::path::Path;

#[test]
fn the_examples_print_what_they_show() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.chain([root.join("README.md")]).filter(|it| it.extension().unwrap() == "md");
    let mut examples = 0;
    for page in pages {
        let text = fs::read_to_string(&page).unwrap().replace("\r\n", "\n");
        let blocks =
            text.split("```console").skip(1).map(|rest| rest.split("\n```").next().unwrap());
        for example in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let (line, shown) = example.split_once('\n').unwrap_or((example, ""));
            let (_, printed, errors) =
                crate::common::run(line.strip_prefix("queencount ").unwrap(), b"");
            assert_eq!((printed + &errors).trim_end(), shown, "{}: {line}", page.display());
            examples += 1;
        }
    }
    assert!(examples >= 8, "only {examples} examples were found");
}
