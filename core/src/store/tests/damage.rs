use super::*;
use crate::store::search;

const CHATS: usize = 4;

struct Sample {
    bytes: Vec<u8>,
    /// Each with its branch, and its records as they lie in the file.
    chats: Vec<(Chat, Vec<Entry>, Vec<Vec<u8>>)>,
    erased: Id<Chat>,
}

fn sample() -> Sample {
    let (_folder, home) = home();
    let store = Store::open(&home).unwrap();
    let mut chats = Vec::from_iter((0..=CHATS).map(|number| chat_with(&store, &format!("Chat {number}"))));
    for round in 0..12 {
        for (number, chat) in chats.iter_mut().enumerate() {
            let text = format!("message{number}x{round} {}", "word ".repeat(if round % 5 == 0 { 1200 } else { 30 }));
            *chat = store.append(chat, &user(chat.head, &text)).unwrap();
        }
    }
    search::find(&store, "word", &Default::default(), &Default::default(), 1).unwrap();
    let erased = chats.pop().unwrap().id;
    store.delete(erased).unwrap();
    store.erase(erased).unwrap();

    let (mut bytes, mut latest) =
        (fs::read(home.store().join(database::FILE)).unwrap(), std::collections::HashMap::new());
    let note = |found: sealed::Sealed<'_>| {
        if let Some(payload) = found.payload {
            let known: &mut (i64, Vec<u8>) = latest.entry(Key::from(found.key)).or_default();
            *known = known.clone().max((found.written, sealed::seal(found.key, payload, found.written)));
        }
        Ok(())
    };
    sealed::scan(&bytes[..], |error| error, note).unwrap();
    bytes.truncate((bytes.iter().rposition(|byte| *byte != 0).unwrap() + 8 * 4096).next_multiple_of(4096));
    let describe = |chat: Chat| {
        let own =
            latest.iter().filter(|(key, _)| **key == Key::chat(chat.id) || key.starts_with(&Key::entries(chat.id)));
        (chat.clone(), store.branch(chat.id).unwrap(), own.map(|(_, (_, sealed))| sealed.clone()).collect())
    };
    Sample { bytes, chats: chats.into_iter().map(describe).collect(), erased }
}

fn home_with(bytes: &[u8]) -> (tempfile::TempDir, Home) {
    let (folder, home) = home();
    fs::create_dir(home.store()).unwrap();
    fs::write(home.store().join(database::FILE), bytes).unwrap();
    (folder, home)
}

/// In every stored state of the record.
fn flip(home: &Home, text: &str) {
    let path = home.store().join(database::FILE);
    let mut bytes = fs::read(&path).unwrap();
    for at in Vec::from_iter(memchr::memmem::find_iter(&bytes, text)) {
        bytes[at] ^= 1;
    }
    fs::write(path, bytes).unwrap();
}

fn damage(bytes: &mut Vec<u8>, random: &mut fastrand::Rng) {
    let (at, page) = (random.usize(..bytes.len()), random.usize(..bytes.len() / 4096) * 4096);
    match random.u8(..8) {
        0 => bytes[at] ^= 1 << random.u8(..8),
        1 => bytes[page + random.usize(..64)] ^= 1 << random.u8(..8),
        2 => bytes[random.usize(..2) * 4096 + random.usize(..152)] ^= 1 << random.u8(..8),
        3 => (0..20).for_each(|_| *random.choice(bytes.iter_mut()).unwrap() ^= 1 << random.u8(..8)),
        4 => bytes[page..][..4096].fill(0),
        5 => bytes.iter_mut().skip(at).take(random.usize(1..9000)).for_each(|byte| *byte = random.u8(..)),
        6 => bytes.copy_within(at / 4096 * 4096..at / 4096 * 4096 + 4096, page),
        _ => bytes.truncate(at),
    }
}

fn survive_damages(seeds: std::ops::Range<u64>) {
    let sample = sample();
    for seed in seeds {
        let mut bytes = sample.bytes.clone();
        damage(&mut bytes, &mut fastrand::Rng::with_seed(seed));
        let (_folder, home) = home_with(&bytes);
        // Opening wipes the erased chat, so salvage gets a file of its own.
        match Store::open(&home) {
            Ok(store) => {
                assert_eq!(store.chats().unwrap().len(), CHATS, "seed {seed}");
                search::find(&store, "message1x3", &Default::default(), &Default::default(), 5).unwrap();
                // A damaged key makes its chat unknown, which the health has to show.
                let is_whole =
                    sample.chats.iter().all(|(chat, branch, _)| store.branch(chat.id).is_ok_and(|it| it == *branch));
                assert!(is_whole || !store.health().unwrap().is_sound(), "seed {seed}");
                chat_with(&store, "More.");
            }
            Err(error) => assert!(matches!(error, Error::Damaged { .. }), "seed {seed}: {error}"),
        }

        let (_folder, home) = home_with(&bytes);
        assert!(fs::read(salvage(&home).unwrap().kept).unwrap() == bytes);
        let store = Store::open(&home).unwrap();
        assert!(store.health().unwrap().is_sound(), "seed {seed}");
        for (chat, branch, records) in &sample.chats {
            if records.iter().all(|record| memchr::memmem::find(&bytes, record).is_some()) {
                assert_eq!(
                    (&store.chat(chat.id).unwrap(), &store.branch(chat.id).unwrap()),
                    (chat, branch),
                    "seed {seed}"
                );
            }
        }
    }
}

#[test]
fn random_damage_never_crashes_or_hides_a_sound_chat_from_salvage() {
    survive_damages(0..500);
}

#[test]
fn nor_does_more_of_it() {
    survive_damages(500..1000);
}

#[test]
fn salvage_does_not_bring_back_what_was_erased() {
    let sample = sample();
    let (_folder, home) = home_with(&[&[0; 8192], &sample.bytes[8192..]].concat());
    assert_eq!(salvage(&home).unwrap().health, Health { chats: CHATS, ..Health::default() });
    assert_eq!(Store::open(&home).unwrap().chat(sample.erased), Err(Error::UnknownChat(sample.erased)));
}

#[test]
fn damage_stays_with_its_record() {
    let sample = sample();
    let (_folder, home) = home_with(&sample.bytes);
    for text in ["message1x3 word", "message1x8 word", "message2x11 word", "\"title\":\"Chat 3\""] {
        flip(&home, text);
    }
    let store = Store::open(&home).unwrap();
    for (number, (chat, branch, _)) in sample.chats.iter().enumerate() {
        let now = store.branch(chat.id).unwrap();
        let lost = Vec::from_iter((0..branch.len()).filter(|at| now[*at] != branch[*at]));
        assert!(lost.iter().all(|at| now[*at].is_lost()));
        assert_eq!(lost, [&[][..], &[4, 9], &[12], &[]][number]);
        assert_eq!(store.chat(chat.id).unwrap().title, chat.title);
        assert_eq!(
            search::find(&store, &format!("message{number}x2"), &Default::default(), &Default::default(), 1).unwrap()
                [0]
            .chat,
            chat.id
        );
    }
    let mut harms =
        Vec::from_iter(store.health().unwrap().harmed.into_iter().map(|it| (it.chat.title, it.entries, it.record)));
    harms.sort();
    assert_eq!(harms, [("Chat 1".into(), 2, false), ("Chat 2".into(), 1, false), ("Chat 3".into(), 0, true)]);
}

#[test]
fn the_check_of_the_pages_passes_whatever_lmdb_makes_of_them() {
    let (_folder, home) = home();
    let (store, mut random) = (Store::open(&home).unwrap(), fastrand::Rng::with_seed(1));
    for round in 0..300 {
        let changes = Vec::from_iter((0..random.usize(1..200)).map(|_| {
            let key = Key::from(&[b'z', random.u8(..40), random.u8(..), 0, 0, 0, 0][..random.usize(2..8)]);
            (key, random.choice([0, 1, 7, 300, 2020, 4090, 30_000]).unwrap() + random.usize(..9))
        }));
        let change = |writer: &mut Writer<'_>| {
            changes.iter().try_for_each(|(key, length)| match (round % 50 < 40, length) {
                (true, 4..) => writer.put_raw(key, &vec![1; *length]),
                _ => writer.remove_all(key),
            })
        };
        store.0.database.write(change).unwrap();
        if round % 5 == 0 {
            assert_eq!(store.0.database.check_pages(), Ok(()), "round {round}");
        }
    }
}

#[test]
fn a_large_store_is_checked_again_once_anything_has_touched_it() {
    let (_folder, home) = home();
    chat_with(&Store::open(&home).unwrap(), &"word ".repeat(4_000_000));
    assert_eq!(warrant::Warrant::of(&home.store()).trust(true), database::Trust::Checked);
    let path = home.store().join(database::FILE);
    let mut bytes = fs::read(&path).unwrap();
    bytes[8192..].chunks_mut(4096).for_each(|page| page[12] ^= 0x40);
    fs::write(path, bytes).unwrap();
    assert!(matches!(Store::open(&home), Err(Error::Damaged { .. })));
}
