//! `mcp.json`. All of this blocks. An edit keeps what it does not know, in its order.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use serde_json::Value;

use super::entry::{ALWAYS_ALLOW, DISABLED, Entry, is_server};
use super::{Error, Input, Name, Object, Tool};
use crate::base::file;
use crate::base::json::Lenient;

/// Where servers are listed. Of two with one name, the first counts.
const LISTS: [&str; 2] = ["mcpServers", "servers"];
/// Describes what `${input:ID}` asks for.
const INPUTS: &str = "inputs";

/// Adds the servers of another app's JSON. One that is there already is replaced, and loses its permissions.
pub fn import(file: &Path, json: &str) -> Result<Vec<Name>, Error> {
    let pasted =
        parse(json).or_else(|line| json5::from_str(json).or(Err(line))).map_err(|line| Error::Syntax { line })?;
    let root = pasted.get("mcp").and_then(Value::as_object).filter(|inner| has_list(inner)).unwrap_or(&pasted);
    let mut added: Object = if has_list(root) {
        listed(root).map(|(name, entry)| (name.clone(), entry.clone())).collect()
    } else {
        root.clone().into_iter().filter(|(_, entry)| is_server(entry)).collect()
    };
    if !added.values().any(is_server) {
        return Err(Error::NoServers);
    }
    // Only the user grants permissions, and not by pasting what somebody else wrote.
    for entry in added.values_mut().filter_map(Value::as_object_mut) {
        entry.shift_remove(ALWAYS_ALLOW);
    }

    let inputs = root.get(INPUTS).map_or(&[][..], Lenient::items);
    let names = added.keys().map(|name| name.as_str().into()).collect();
    edit(file, |root| {
        let key = LISTS.into_iter().find(|key| root.get(*key).is_some_and(Value::is_object)).unwrap_or(LISTS[0]);
        if !inputs.is_empty() {
            let known = root.get(INPUTS).map_or(&[][..], Lenient::items);
            let kept = known.iter().filter(|old| inputs.iter().all(|new| new["id"] != old["id"]));
            root.insert(INPUTS.into(), kept.chain(inputs).cloned().collect());
        }
        let list = root.entry(key).or_insert_with(|| Object::new().into());
        list.as_object_mut().ok_or(Error::Entry { key })?.extend(added);
        Ok(names)
    })
}

pub fn remove(file: &Path, name: &Name) -> Result<(), Error> {
    edit(file, |root| {
        for key in LISTS {
            root.get_mut(key).and_then(Value::as_object_mut).and_then(|list| list.shift_remove(name.as_str()));
        }
        Ok(())
    })
}

pub fn set_enabled(file: &Path, name: &Name, enabled: bool) -> Result<(), Error> {
    edit_entry(file, name, |entry| {
        if enabled {
            entry.shift_remove(DISABLED);
        } else {
            entry.insert(DISABLED.into(), true.into());
        }
    })
}

pub(crate) fn allow_always(file: &Path, tool: &Tool) -> Result<(), Error> {
    edit_entry(file, &tool.server, |entry| {
        let mut allowed = entry.get(ALWAYS_ALLOW).and_then(Value::as_array).cloned().unwrap_or_default();
        if !allowed.iter().any(|name| *name == tool.original) {
            allowed.push(tool.original.clone().into());
        }
        entry.insert(ALWAYS_ALLOW.into(), allowed.into());
    })
}

pub(crate) fn is_always_allowed(file: &Path, tool: &Tool) -> Result<bool, Error> {
    Ok(entries(file)?.get(&tool.server).is_some_and(|entry| entry.always_allowed.contains(&tool.original)))
}

pub fn forget_permissions(file: &Path, name: &Name) -> Result<(), Error> {
    edit_entry(file, name, |entry| drop(entry.shift_remove(ALWAYS_ALLOW)))
}

pub(crate) fn entries(file: &Path) -> Result<BTreeMap<Name, Entry>, Error> {
    Ok(listed(&load(file)?).map(|(name, entry)| (name.as_str().into(), Entry::new(entry))).collect())
}

/// One that is not described is taken to be a secret.
pub(crate) fn input(file: &Path, id: &str) -> Result<Input, Error> {
    let root = load(file)?;
    let described = root.get(INPUTS).map_or(&[][..], Lenient::items).iter().find(|input| input["id"] == id);
    let description = described.and_then(|input| input["description"].filled()).unwrap_or(id).into();
    Ok(Input { id: id.into(), description, is_secret: described.is_none_or(|input| input["password"] == true) })
}

fn has_list(root: &Object) -> bool {
    LISTS.iter().any(|key| root.contains_key(*key))
}

/// The entry that counts comes last, as collecting into a map needs it.
fn listed(root: &Object) -> impl Iterator<Item = (&String, &Value)> {
    LISTS.iter().rev().filter_map(|key| root.get(*key)?.as_object()).flatten()
}

/// Fails with the line of the mistake.
fn parse(json: &str) -> Result<Object, usize> {
    let json = json.trim_start_matches('\u{feff}');
    if json.trim().is_empty() {
        Ok(Object::new())
    } else {
        crate::base::json::parse(json).map_err(|error| error.line())
    }
}

fn load(file: &Path) -> Result<Object, Error> {
    match fs::read(file) {
        Ok(bytes) => parse(&file::decode(&bytes)).map_err(|line| Error::Damaged { line }),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Object::new()),
        Err(error) => Err(unusable(error)),
    }
}

fn edit_entry(file: &Path, name: &Name, change: impl FnOnce(&mut Object)) -> Result<(), Error> {
    edit(file, |root| {
        let has_it = |key: &&str| root.get(*key).is_some_and(|list| list.get(name.as_str()).is_some());
        let key = LISTS.into_iter().find(has_it).ok_or(Error::Off)?;
        root[key][name.as_str()].as_object_mut().map(change).ok_or(Error::Entry { key: "command" })
    })
}

fn edit<T>(file: &Path, change: impl FnOnce(&mut Object) -> Result<T, Error>) -> Result<T, Error> {
    file.parent().map_or(Ok(()), file::create_private_folder).map_err(unusable)?;
    // The window and the command line may both be at it.
    let lock = file::open_lock(&file.with_extension("lock")).map_err(unusable)?;
    lock.lock().map_err(unusable)?;

    let mut root = load(file)?;
    let outcome = change(&mut root)?;
    #[cfg(unix)]
    if file.exists() {
        fs::set_permissions(file, std::os::unix::fs::PermissionsExt::from_mode(0o600)).map_err(unusable)?;
    }
    file::write_atomically(file, format!("{:#}\n", Value::Object(root)).as_bytes()).map_err(unusable)?;
    Ok(outcome)
}

fn unusable(error: io::Error) -> Error {
    Error::File(error.to_string())
}

#[cfg(test)]
mod tests;
