//! Reads LMDB's file without LMDB, which trusts its pages and crashes on a damaged one.
//!
//! The layout is that of `MDB_meta`, `MDB_page` and `MDB_node` in LMDB's `mdb.c`, data version 1.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use zerocopy::{FromBytes, Immutable, KnownLayout};

const MAGIC: u32 = 0xBEEF_C0DE;
const BRANCH: u16 = 1;
const LEAF: u16 = 2;
const OVERFLOW: u16 = 4;
const META: u16 = 8;
/// A node's flag: its value lies in overflow pages.
const BIG: u16 = 1;
/// The flag of the tree of free pages.
const INTEGER_KEYS: u16 = 8;
const NO_PAGE: usize = usize::MAX;
const MAX_DEPTH: u16 = 32;
const PAGE_SIZES: [usize; 4] = [4096, 8192, 16_384, 32_768];

/// What is wrong, for the log.
pub(crate) type Flaw = &'static str;
type Result<T> = std::result::Result<T, Flaw>;

#[derive(FromBytes, Immutable, KnownLayout)]
#[repr(C)]
struct PageHeader {
    number: usize,
    _pad: u16,
    flags: u16,
    /// Where the nodes' offsets end and where the nodes begin. An overflow page has its length in pages here.
    bounds: [u16; 2],
}

#[derive(FromBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Meta {
    page: PageHeader,
    magic: u32,
    version: u32,
    _address: usize,
    _map_size: usize,
    free: Tree,
    main: Tree,
    last_page: usize,
    transaction: usize,
}

#[derive(Clone, Copy, FromBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Tree {
    /// Only in the tree of free pages.
    page_size: u32,
    flags: u16,
    depth: u16,
    _page_counts: [usize; 3],
    entries: usize,
    root: usize,
}

#[derive(FromBytes, Immutable, KnownLayout)]
#[repr(C)]
struct NodeHeader {
    /// The value's length. In a branch it is the child's number, which goes on in `flags`.
    length: u32,
    flags: u16,
    key_length: u16,
}

struct Node<'a> {
    header: NodeHeader,
    key: &'a [u8],
    /// The value, or the number of its first overflow page.
    data: &'a [u8],
}

pub(crate) struct Pages {
    file: File,
    size: usize,
    count: usize,
}

/// One walk through both trees.
struct Walk<'a> {
    pages: &'a Pages,
    is_taken: Vec<bool>,
    is_free_tree: bool,
    transaction: usize,
    entries: usize,
    last_key: Vec<u8>,
}

impl Pages {
    pub(crate) fn open(path: &Path) -> std::io::Result<Self> {
        let file = File::open(path)?;
        let length = file.metadata()?.len() as usize;
        let mut pages = Self { file, size: PAGE_SIZES[0], count: 0 };
        // The second page says its own number, so this works with a damaged first one.
        let is_second_page =
            |size: &usize| pages.read::<PageHeader>(*size).is_ok_and(|it| (it.number, it.flags) == (1, META));
        pages.size = PAGE_SIZES.into_iter().find(is_second_page).unwrap_or(pages.size);
        pages.count = length / pages.size;
        Ok(pages)
    }

    /// Whether LMDB can open the file.
    pub(crate) fn check_header(&self) -> Result<()> {
        self.meta().map(drop)
    }

    /// Whether LMDB can follow every pointer. Hold a read transaction meanwhile if another process may write.
    pub(crate) fn check_trees(&self) -> Result<()> {
        let meta = self.meta()?;
        let mut walk = Walk {
            pages: self,
            is_taken: vec![false; meta.last_page + 1],
            is_free_tree: false,
            transaction: meta.transaction,
            entries: 0,
            last_key: Vec::new(),
        };
        walk.take(0, 2)?;
        walk.tree(meta.main)?;
        walk.is_free_tree = true;
        walk.tree(meta.free)
    }

    /// Visits the key and value of every record on a sound page, and says whether the table still leads there.
    pub(crate) fn scan<E>(
        &self,
        mut visit: impl FnMut(&[u8], &[u8], bool) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        let mut is_current = vec![false; self.count];
        let root = self.meta().map(|meta| meta.main.root);
        let (mut unseen, mut is_whole) = (Vec::from_iter(root), root.is_ok());
        while let Some(number) = unseen.pop() {
            let page = self.page(number).unwrap_or_default();
            match nodes(&page, number) {
                Ok((kind, nodes)) if !std::mem::replace(&mut is_current[number], true) => {
                    unseen.extend(nodes.iter().filter(|_| kind == BRANCH).map(Node::child));
                }
                _ => is_whole = false,
            }
        }
        // A damaged pointer can lead to a sound but outdated page.
        let is_whole = is_whole && self.check_trees().is_ok();
        for number in (0..self.count).filter(|number| is_current[*number] || !is_whole) {
            let page = self.page(number).unwrap_or_default();
            let Ok((LEAF, nodes)) = nodes(&page, number) else { continue };
            for node in nodes {
                if let Ok(value) = self.value(&node) {
                    visit(node.key, &value, is_current[number])?;
                }
            }
        }
        Ok(())
    }

    /// The newer of the two.
    fn meta(&self) -> Result<Meta> {
        let read = || {
            let metas = [self.read::<Meta>(0)?, self.read::<Meta>(self.size)?];
            for (number, meta) in metas.iter().enumerate() {
                let kind = (meta.page.flags, meta.magic, meta.version, meta.free.flags, meta.main.flags);
                ensure(kind == (META, MAGIC, 1, INTEGER_KEYS, 0), "the header is damaged")?;
                ensure(
                    meta.free.page_size as usize == self.size && meta.transaction % 2 == number,
                    "the header is damaged",
                )?;
            }
            let [even, odd] = metas;
            ensure(even.transaction.abs_diff(odd.transaction) == 1, "the two headers disagree")?;
            let newer = if even.transaction > odd.transaction { even } else { odd };
            let length = self.file.metadata().map_or(0, |file| file.len() as usize);
            ensure(newer.last_page < length / self.size, "the file is cut short")?;
            Ok(newer)
        };
        // Another process may have been writing them.
        read().or_else(|_: Flaw| read()).or_else(|_: Flaw| read())
    }

    fn value(&self, node: &Node<'_>) -> Result<Vec<u8>> {
        match self.overflow(node)? {
            Some((first, _)) => self.bytes(first * self.size + size_of::<PageHeader>(), node.header.length as usize),
            None => Ok(node.data.into()),
        }
    }

    /// The first page and the number of pages.
    fn overflow(&self, node: &Node<'_>) -> Result<Option<(usize, usize)>> {
        let (BIG, Ok(first)) = (node.header.flags, usize::read_from_bytes(node.data)) else { return Ok(None) };
        let header: PageHeader = self.read(first.saturating_mul(self.size))?;
        let count: u32 = zerocopy::transmute!(header.bounds);
        let needed = (size_of::<PageHeader>() + node.header.length as usize).div_ceil(self.size);
        ensure(
            (header.number, header.flags) == (first, OVERFLOW) && count as usize >= needed,
            "a long value is damaged",
        )?;
        Ok(Some((first, count as usize)))
    }

    fn page(&self, number: usize) -> Result<Vec<u8>> {
        self.bytes(number.saturating_mul(self.size), self.size)
    }

    fn read<T: FromBytes>(&self, offset: usize) -> Result<T> {
        T::read_from_bytes(&self.bytes(offset, size_of::<T>())?).or(Err("the file is cut short"))
    }

    fn bytes(&self, offset: usize, length: usize) -> Result<Vec<u8>> {
        let (mut file, mut bytes) = (&self.file, Vec::with_capacity(length.min(self.size)));
        let read =
            file.seek(SeekFrom::Start(offset as u64)).and_then(|_| file.take(length as u64).read_to_end(&mut bytes));
        ensure(read.is_ok_and(|count| count == length), "a page is missing")?;
        Ok(bytes)
    }
}

impl Walk<'_> {
    fn tree(&mut self, tree: Tree) -> Result<()> {
        (self.entries, self.last_key) = (0, Vec::new());
        ensure(tree.depth <= MAX_DEPTH && (tree.depth == 0) == (tree.root == NO_PAGE), "the header is damaged")?;
        if tree.root != NO_PAGE {
            self.page(tree.root, tree.depth, Vec::new())?;
        }
        ensure(self.entries == tree.entries, "records are missing")
    }

    /// No key below this page may be less than `least`.
    fn page(&mut self, number: usize, depth: u16, mut least: Vec<u8>) -> Result<()> {
        self.take(number, 1)?;
        let page = self.pages.page(number)?;
        let (kind, nodes) = nodes(&page, number)?;
        ensure((kind == LEAF) == (depth == 1), "a page is out of place")?;
        ensure(kind == LEAF || nodes.len() > 1 || self.is_free_tree, "a page is damaged")?;
        for (index, node) in nodes.iter().enumerate() {
            // LMDB never looks at a branch's first key.
            if kind == LEAF || index > 0 {
                let key = self.comparable(node.key)?;
                ensure(key > self.last_key && key >= least, "the keys are out of order")?;
                least = key;
            }
            if kind == BRANCH {
                self.page(node.child(), depth - 1, least.clone())?;
            } else {
                self.last_key.clone_from(&least);
                self.record(node)?;
            }
        }
        Ok(())
    }

    fn record(&mut self, node: &Node<'_>) -> Result<()> {
        self.entries += 1;
        if let Some((first, count)) = self.pages.overflow(node)? {
            self.take(first, count)?;
        }
        if !self.is_free_tree {
            return Ok(());
        }
        // A count, and as many page numbers, the highest first.
        let value = self.pages.value(node)?;
        let words = Vec::from_iter(value.as_chunks().0.iter().map(|word| usize::from_ne_bytes(*word)));
        let free = words.split_first().and_then(|(count, rest)| rest.get(..*count));
        let free = free.filter(|free| free.iter().rev().is_sorted()).ok_or("the list of free pages is damaged")?;
        free.iter().try_for_each(|number| self.take(*number, 1))
    }

    /// The keys of the tree of free pages are the numbers of transactions.
    fn comparable(&self, key: &[u8]) -> Result<Vec<u8>> {
        if !self.is_free_tree {
            return Ok(key.into());
        }
        let transaction = usize::read_from_bytes(key).ok().filter(|it| (1..=self.transaction).contains(it));
        Ok(transaction.ok_or("the list of free pages is damaged")?.to_be_bytes().into())
    }

    /// Each page has one use.
    fn take(&mut self, first: usize, count: usize) -> Result<()> {
        let pages = self.is_taken.get_mut(first..first.saturating_add(count)).ok_or("a page is missing")?;
        ensure(!pages.contains(&true), "a page is used twice")?;
        pages.fill(true);
        Ok(())
    }
}

impl Node<'_> {
    fn child(&self) -> usize {
        (u64::from(self.header.flags) << 32 | u64::from(self.header.length)) as usize
    }

    fn size(&self) -> usize {
        (size_of::<NodeHeader>() + self.key.len() + self.data.len()).next_multiple_of(2)
    }
}

/// The kind of a branch or leaf, and its nodes. They must fill the end of the page exactly.
fn nodes(page: &[u8], number: usize) -> Result<(u16, Vec<Node<'_>>)> {
    let read = || {
        let (header, _) = PageHeader::read_from_prefix(page).ok()?;
        let [lower, upper] = header.bounds.map(usize::from);
        if header.number != number || !matches!(header.flags, BRANCH | LEAF) || lower > upper {
            return None;
        }
        let (offsets @ [_, ..], []) = page.get(size_of::<PageHeader>()..lower)?.as_chunks() else { return None };
        let offsets = Vec::from_iter(offsets.iter().map(|offset| usize::from(u16::from_ne_bytes(*offset))));
        let nodes: Vec<Node<'_>> =
            offsets.iter().map(|at| node(page.get(*at..)?, header.flags)).collect::<Option<_>>()?;

        let mut spans = Vec::from_iter(offsets.iter().zip(&nodes).map(|(at, node)| (*at, node.size())));
        spans.sort_unstable();
        let end = spans.iter().try_fold(upper, |end, (at, size)| (*at == end).then_some(end + size))?;
        (end == page.len()).then_some((header.flags, nodes))
    };
    read().ok_or("a page is damaged")
}

fn node(bytes: &[u8], kind: u16) -> Option<Node<'_>> {
    let (header, rest) = NodeHeader::read_from_prefix(bytes).ok()?;
    let (key, rest) = rest.split_at_checked(header.key_length.into())?;
    let length = match (kind, header.flags) {
        (BRANCH, _) => 0,
        (_, 0) => header.length as usize,
        (_, BIG) => size_of::<usize>(),
        _ => return None,
    };
    Some(Node { header, key, data: rest.get(..length)? })
}

fn ensure(condition: bool, flaw: Flaw) -> Result<()> {
    if condition { Ok(()) } else { Err(flaw) }
}
