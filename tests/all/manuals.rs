//! The manuals, as users see them.

use crate::common::{command, printed};

#[test]
fn the_manuals_cover_the_options_of_each_command() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(printed(&format!("completions {shell}"), b"").contains("time-limit"), "{shell}");
    }
    let page = printed("man", b"");
    assert!(page.contains(".TH queencount 1") && page.contains(r"\-\-against"), "{page}");
}

#[test]
fn colour_follows_no_color() {
    let has_colour = |no_color| {
        let mut help = command("--help");
        help.env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color);
        help.output().unwrap().stdout.contains(&0x1b)
    };
    assert_eq!([has_colour(""), has_colour("1")], [true, false]);
}
