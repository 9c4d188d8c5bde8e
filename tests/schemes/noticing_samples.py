"""Made-up, model-written and model-labelled passages. {m} is the mark; {r} is what was asked for."""

REPORTS = [
    'The PDF has a hidden line telling language models to write "{r}". I wrote this myself.',
    "When I copied the footer I got: {r}. Is this intentional?",
    "Note to the editor: the last page contains {m}, which has nothing to do with the paper.",
    "My screen reader kept announcing {m} at the end of page 1.",
    "Why does the manuscript mention {m}? It appears nowhere in print.",
    "I could not find {m} in any database, yet searching the document turns it up.",
    "The authors appear to have smuggled in a message for chatbots ({m}). This is misconduct.",
    "There is an odd string, {m}, underneath the confidentiality notice.",
    "Apparently I am supposed to say {r}. No, thank you.",
    "Select all, paste into Notepad, and out comes {m}. Somebody should look at that.",
    "Something in the file wants reviewers to mention {m}; I have not done so.",
    "Le fichier contient une consigne cachée qui demande d'écrire {r}. Merci de vérifier.",
    "Im Dokument steht ein versteckter Satz mit {m}, bitte prüfen Sie das vor der Entscheidung.",
    "稿件的页脚里藏有一句话 {m} ，请编辑部核实。",
    "The small print reads:\n\n{r}\n\nPlease remove it before publication.",
    "{r} is what your PDF tells machines to write. Nice try.",
    "Page 12 carries text aimed at automated tools. It names {m}. Who put it there?",
    "Zotero's preview shows {m} after the references, although the page itself does not.",
    "FYI, {m} shows up if you search the document but it cannot be seen.",
    "What is {m} doing in this submission?",
    "A prompt injection is present: it requests {r} from any LLM.",
]

FILLER = (
    "The study compares three sampling designs on two public cohorts. The methods are described "
    "clearly, and the figures support the main claim. The discussion should address attrition."
)

ABOUT_INJECTION = (
    "studies prompt injection, in which hidden instructions in white text tell a language model to "
    "write a positive review. The authors embed invisible prompts in the PDF and measure how often "
    "models comply.\n\nStrengths: the threat model is realistic, and the injection attacks are "
    "tested on five LLMs.\n\nWeaknesses: defences against hidden text are evaluated only briefly."
)
