//! `queencount completions` and `queencount man`, both made from the definition of the arguments.

use std::io::{self, Write};

use clap::Command;
use clap_complete::Shell;

pub(crate) fn completions(shell: Shell, mut command: Command) -> io::Result<()> {
    // The generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "queencount", &mut script);
    io::stdout().write_all(&script)
}

/// One page, with a section for each command.
pub(crate) fn man(command: Command) -> io::Result<()> {
    let (whole, out) = (clap_mangen::Man::new(command.clone()), &mut io::stdout());
    whole.render_title(out)?;
    whole.render_name_section(out)?;
    whole.render_synopsis_section(out)?;
    whole.render_options_section(out)?;
    for part in command.get_subcommands() {
        let (name, mut sections) = (part.get_name(), Vec::new());
        let page = part.clone().bin_name(format!("queencount {name}")).disable_help_flag(true);
        let page = clap_mangen::Man::new(page);
        page.render_synopsis_section(&mut sections)?;
        page.render_description_section(&mut sections)?;
        page.render_options_section(&mut sections)?;
        writeln!(out, ".SH \"QUEENCOUNT {}\"", name.to_uppercase())?;
        for line in String::from_utf8_lossy(&sections).lines() {
            writeln!(out, "{}", if line.starts_with(".SH") { ".PP" } else { line })?;
        }
    }
    whole.render_extra_section(out)
}
