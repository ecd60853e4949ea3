//! The Unicode characters for LaTeX's commands, scripts and alphabets.

use std::collections::HashMap;
use std::sync::LazyLock;

/// Decides the space around a symbol.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Class {
    Ordinary,
    /// It stands between two things, or is a sign.
    Infix,
    /// A function or a large operator, which stands before its argument.
    Prefix,
    /// A combining character for its argument.
    Accent,
}

// Each entry is `name:text`, or only `name` where the two are the same.
const ORDINARY: &str = "
    alpha:α beta:β gamma:γ delta:δ epsilon:ϵ varepsilon:ε zeta:ζ eta:η theta:θ vartheta:ϑ iota:ι kappa:κ lambda:λ mu:μ
    nu:ν xi:ξ omicron:ο pi:π varpi:ϖ rho:ρ varrho:ϱ sigma:σ varsigma:ς tau:τ upsilon:υ phi:ϕ varphi:φ chi:χ psi:ψ
    omega:ω Gamma:Γ Delta:Δ Theta:Θ Lambda:Λ Xi:Ξ Pi:Π Sigma:Σ Upsilon:Υ Phi:Φ Psi:Ψ Omega:Ω
    infty:∞ partial:∂ nabla:∇ forall:∀ exists:∃ nexists:∄ neg:¬ lnot:¬ emptyset:∅ varnothing:∅ aleph:ℵ hbar:ℏ ell:ℓ
    Re:ℜ Im:ℑ wp:℘ imath:ı jmath:ȷ prime:′ degree:° angle:∠ triangle:△ square:□ Box:□ blacksquare:■ top:⊤ bot:⊥
    dagger:† ddagger:‡ checkmark:✓ ldots:… dots:… dotsc:… cdots:⋯ dotsb:⋯ vdots:⋮ ddots:⋱ backslash:\\ colon::
    langle:⟨ rangle:⟩ lfloor:⌊ rfloor:⌋ lceil:⌈ rceil:⌉ lbrace:{ rbrace:} lbrack:[ rbrack:] vert:| lvert:| rvert:|
    Vert:‖ lVert:‖ rVert:‖ |:‖ {:{ }:} $:$ %:% &:& #:# _:_ R:ℝ N:ℕ Z:ℤ Q:ℚ C:ℂ LaTeX TeX";
const INFIX: &str = "
    pm:± mp:∓ times:× div:÷ cdot:· ast:∗ star:⋆ circ:∘ bullet:∙ oplus:⊕ ominus:⊖ otimes:⊗ odot:⊙ cap:∩ cup:∪
    setminus:∖ wedge:∧ land:∧ vee:∨ lor:∨ mod bmod:mod lt:< gt:> le:≤ leq:≤ leqslant:≤ ge:≥ geq:≥ geqslant:≥ ne:≠ neq:≠
    ll:≪ gg:≫ approx:≈ sim:∼ simeq:≃ cong:≅ equiv:≡ propto:∝ lesssim:≲ gtrsim:≳ coloneqq:≔ triangleq:≜ prec:≺ succ:≻
    preceq:⪯ succeq:⪰ in:∈ notin:∉ ni:∋ subset:⊂ supset:⊃ subseteq:⊆ supseteq:⊇ subsetneq:⊊ nsubseteq:⊈ mid:∣ nmid:∤
    parallel:∥ perp:⊥ vdash:⊢ models:⊨ therefore:∴ because:∵ to:→ rightarrow:→ gets:← leftarrow:← leftrightarrow:↔
    Rightarrow:⇒ Leftarrow:⇐ Leftrightarrow:⇔ longrightarrow:⟶ longleftarrow:⟵ Longrightarrow:⟹ Longleftarrow:⟸
    Longleftrightarrow:⟺ implies:⟹ impliedby:⟸ iff:⟺ mapsto:↦ hookrightarrow:↪ uparrow:↑ downarrow:↓ nearrow:↗
    searrow:↘ rightleftharpoons:⇌";
const PREFIX: &str = "
    sum:∑ prod:∏ coprod:∐ int:∫ iint:∬ iiint:∭ oint:∮ bigcup:⋃ bigcap:⋂ bigoplus:⨁ bigotimes:⨂ bigvee:⋁ bigwedge:⋀
    sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh coth exp log ln lg lim limsup liminf min max sup inf
    arg argmin argmax det dim ker deg gcd hom Pr";
const ACCENTS: &str = "
    hat:\u{302} widehat:\u{302} tilde:\u{303} widetilde:\u{303} bar:\u{304} overline:\u{305} underline:\u{332}
    vec:\u{20d7} overrightarrow:\u{20d7} dot:\u{307} ddot:\u{308} acute:\u{301} grave:\u{300} breve:\u{306}
    check:\u{30c} not:\u{338}";

static COMMANDS: LazyLock<HashMap<&str, (&str, Class)>> = LazyLock::new(|| {
    [(ORDINARY, Class::Ordinary), (INFIX, Class::Infix), (PREFIX, Class::Prefix), (ACCENTS, Class::Accent)]
        .into_iter()
        .flat_map(|(table, class)| table.split_whitespace().map(move |entry| (entry, class)))
        .map(|(entry, class)| {
            let (name, text) = entry.split_once(':').unwrap_or((entry, entry));
            (name, (text, class))
        })
        .collect()
});

pub(crate) fn command(name: &str) -> Option<(&'static str, Class)> {
    COMMANDS.get(name).copied()
}

/// Characters, and what each of them looks like in another position or font.
pub(crate) struct Alphabet(&'static str, &'static str);

pub(crate) const SUPERSCRIPT: Alphabet = Alphabet(
    "0123456789+−=()abcdefghijklmnoprstuvwxyzABDEGHIJKLMNOPRTUVWβγδθφχ⊤∘′*∗†",
    "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂᵝᵞᵟᶿᵠᵡᵀ°′**†",
);
pub(crate) const SUBSCRIPT: Alphabet =
    Alphabet("0123456789+−=()aehijklmnoprstuvxβγρφχ,", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓᵦᵧᵨᵩᵪ,");
pub(crate) const BLACKBOARD: Alphabet = Alphabet("ABCDEFGHIJKLMNOPQRSTUVWXYZ1", "𝔸𝔹ℂ𝔻𝔼𝔽𝔾ℍ𝕀𝕁𝕂𝕃𝕄ℕ𝕆ℙℚℝ𝕊𝕋𝕌𝕍𝕎𝕏𝕐ℤ𝟙");
pub(crate) const CALLIGRAPHIC: Alphabet = Alphabet("ABCDEFGHIJKLMNOPQRSTUVWXYZ", "𝒜ℬ𝒞𝒟ℰℱ𝒢ℋℐ𝒥𝒦ℒℳ𝒩𝒪𝒫𝒬ℛ𝒮𝒯𝒰𝒱𝒲𝒳𝒴𝒵");

impl Alphabet {
    /// `None` if it lacks one of the characters.
    pub(crate) fn write(&self, text: &str) -> Option<String> {
        text.chars().map(|c| self.0.chars().zip(self.1.chars()).find(|pair| pair.0 == c).map(|pair| pair.1)).collect()
    }
}
