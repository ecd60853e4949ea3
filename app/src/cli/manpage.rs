//! `waggle manpage`: one page with all commands, where clap_mangen would refer to a page for each.

use std::io::{self, Write};

use clap::Command;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

pub(crate) fn write(command: Command, out: &mut dyn Write) -> io::Result<()> {
    let mut command = command.disable_help_subcommand(true);
    command.build();
    let page = Man::new(command.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    page.render_options_section(out)?;

    let mut commands = Roff::new();
    commands.control("SH", ["COMMANDS"]);
    for subcommand in command.get_subcommands_mut() {
        commands.control("SS", [subcommand.get_name()]).control("nf", []);
        for line in subcommand.render_help().to_string().lines() {
            commands.text([roman(line)]);
        }
        commands.control("fi", []);
    }
    commands.to_writer(out)
}
