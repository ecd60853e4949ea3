use jiff::SignedDuration;

use super::*;

const ROOM: u64 = 1 << 30;

fn day(number: i64) -> Timestamp {
    Timestamp::now() + SignedDuration::from_hours(24 * (number - 10))
}

#[test]
fn one_is_made_each_day_and_three_are_kept_within_the_room() {
    let (_folder, home) = home();
    let store = Store::open(&home).unwrap();
    store.rotate_backups(ROOM, day(0)).unwrap();
    assert_eq!(store.backups(), []);

    chat_with(&store, "Hello.");
    for (number, count) in [(0, 1), (0, 1), (1, 2), (2, 3), (3, 3)] {
        store.rotate_backups(ROOM, day(number)).unwrap();
        assert_eq!(store.backups().len(), count);
    }
    let newest = store.backups().remove(0);
    store.rotate_backups(newest.bytes, day(4)).unwrap();
    assert_eq!(store.backups(), [newest]);
}

#[test]
fn they_forget_what_is_deleted_and_mend_what_is_damaged() {
    let (_folder, home) = home();
    let store = Store::open(&home).unwrap();
    let (kept, secret) = (chat_with(&store, "ordinary"), chat_with(&store, "xylophone"));
    let version = user(kept.head, "zeppelin");
    store.append(&kept, &version).unwrap();
    let mut intake = store.versions().intake(secret.id);
    intake.add(&b"xylophone"[..]).and_then(|_| intake.commit()).unwrap();
    store.rotate_backups(ROOM, day(0)).unwrap();

    store.remove_entries(kept.id, &[version.id], kept.head).unwrap();
    store.delete(secret.id).unwrap();
    store.close();
    assert!(!on_disk(&home, "xylophone") && !on_disk(&home, "zeppelin"));
    drop(store);

    fs::write(home.store().join(database::FILE), "").unwrap();
    assert_eq!(salvage(&home).unwrap().health.chats, 1);
    assert_eq!(Store::open(&home).unwrap().branch(kept.id).unwrap().len(), 1);
}

#[test]
fn old_versions_make_room_and_recent_ones_do_not() {
    let (_folder, home) = home();
    let (versions, chat) = (Store::open(&home).unwrap().versions(), Id::random());
    let mut intake = versions.intake(chat);
    let [old, recent] = [b"old", b"new"].map(|bytes| intake.add(&bytes[..]).unwrap());
    intake.commit().unwrap();
    versions.open(chat, old).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    assert_eq!([versions.make_room(4, 0), versions.make_room(1, 100)], [0, 3]);
    assert_eq!(versions.list(chat), [(recent, 3)]);
}
