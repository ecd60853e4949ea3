//! The shell on Windows.

use std::process::Command;

/// Here the script need not survive the quoting rules of a command line. With `-EncodedCommand` it would not either, but
/// then errors come out as XML.
const VARIABLE: &str = "WAGGLE_SCRIPT";
/// UTF-8, whatever the system's code pages. Not for `Set-Content`, with which PowerShell 5 would add a byte order mark.
const PRELUDE: &str = "\
    [Console]::OutputEncoding = $OutputEncoding = [Text.UTF8Encoding]::new(); $ProgressPreference = 'SilentlyContinue'; \
    $PSDefaultParameterValues['Get-Content:Encoding'] = $PSDefaultParameterValues['Out-File:Encoding'] = 'utf8'";
/// `exit` would drop a table that is still being laid out. To PowerShell 5, all that a program writes to `2>&1` is an error.
const STATUS: &str = "\
    if (-not $?) { $Host.SetShouldExit($(if ($LASTEXITCODE) { $LASTEXITCODE } \
    elseif ($Error[0].FullyQualifiedErrorId -like 'NativeCommandError*') { 0 } else { 1 })) }";
/// `Remove-Item` with its aliases, cmd's words, .NET's methods, and what Git and robocopy delete with.
const DELETING: [&str; 13] = [
    "remove-item",
    "ri",
    "rm",
    "rmdir",
    "rd",
    "del",
    "erase",
    "delete",
    "deletefile",
    "deletedirectory",
    "clean",
    "/mir",
    "/purge",
];

pub(super) fn hand_over(script: &str, shell: &mut Command) {
    let run = format!("{PRELUDE}; . ([scriptblock]::Create($env:{VARIABLE}))");
    // As on Windows Server and in PowerShell 7. Otherwise `npm`, which is a script, would be refused.
    shell.args(["-NoProfile", "-NonInteractive", "-ExecutionPolicy", "RemoteSigned", "-Command", &run]);
    shell.env(VARIABLE, format!("{script}\n\n{STATUS}")).env("PYTHONIOENCODING", "utf-8");
}

/// The lines in which such a word stands, even in quotes or a comment: to ask once too often does no harm.
pub(super) fn deleting_lines(script: &str) -> impl Iterator<Item = &str> {
    let is_in_word = |letter: char| letter.is_alphanumeric() || "-_/`".contains(letter);
    let is_deleting = |word: &str| {
        let word = word.replace('`', "").to_lowercase();
        // cmd takes `del/q`.
        DELETING
            .iter()
            .any(|known| word.strip_prefix(known).is_some_and(|rest| rest.is_empty() || rest.starts_with('/')))
    };
    script.lines().map(str::trim).filter(move |line| line.split(|letter| !is_in_word(letter)).any(is_deleting))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn deleting_is_seen_however_it_is_spelled() {
        for line in [
            r"Remove-Item .\notes\a.txt",
            "gci *.log|RI -Force",
            "ls | % { $_.Delete() }",
            r#"cmd /c "del/q a.txt""#,
            r"Microsoft.PowerShell.Management\Remove-`Item a",
            "[IO.File]::Delete('a')",
            "robocopy empty notes /MIR",
        ] {
            assert_eq!(Vec::from_iter(deleting_lines(&format!("ls\n  {line}\r\nls"))), [line]);
        }
        assert_eq!(deleting_lines("Get-Content model.txt | Sort-Object; Remove-Variable x; ls deleted").count(), 0);
    }

    #[test]
    #[ignore = "needs PowerShell"]
    fn errors_are_plain_text_and_the_status_is_the_last_commands() {
        for (script, said, code) in [
            ("'größe \"🐝\"'", "größe \"🐝\"", 0),
            ("Write-Progress x; Get-Item no-such-file", "no-such-file", 1),
            ("[pscustomobject]@{ Kilos = 3 }; pwsh -NoProfile -Command exit 7", "Kilos", 7),
            ("Get-Item no-such-file; 'went on' # a comment", "went on", 0),
        ] {
            let mut shell = Command::new("pwsh");
            hand_over(script, &mut shell);
            let output = shell.output().unwrap();
            let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
            assert!(text.contains(said) && !text.contains("CLIXML"), "{text}");
            assert_eq!(output.status.code(), Some(code), "{script}");
        }
    }
}
