"""The default letters and notices. A backslash joins the lines of one paragraph."""

_OUR_LINE = """\
Our review copies carry a line that is addressed to language models and is not visible when the \
page is read. It asks a model to put a harmless watermark, drawn at random, into any review that \
it writes."""

_PLEASE_REPLY = """\
We would be grateful for an answer by {due}. We will decide nothing before then, and we will keep \
this matter confidential. On request we will send you the full evidence, including the chance \
that such a match is a coincidence."""

FLAGGED = f"""\
Subject: A question about your review of manuscript {{manuscript}}

Dear {{reviewer}},

Thank you for your {{reviews}} for {{journal}}. We have a question, and we have reached no \
conclusion.

{_OUR_LINE} What you sent us contains the watermark that was drawn for your copy:

    {{passage}}

This suggests that your copy was given to a language model at some point. It does not tell us who \
did so, or how much of your text is affected, and there can be other explanations. You may have \
come across the line yourself, a screen reader or a translation tool may have brought it up, or a \
colleague may have helped you.

Could you tell us how the text was prepared? {_PLEASE_REPLY}

Yours sincerely,
{{sender}}
"""

QUESTION = f"""\
Subject: A question about your review of manuscript {{manuscript}}

Dear {{reviewer}},

Thank you for your {{reviews}} for {{journal}}. We have a question, and we have reached no \
conclusion.

{_OUR_LINE} We placed that line, not the authors. The text that reached us under your name \
contains such a watermark:

    {{passage}}

This can come about in several ways. You may have come across the line yourself, or seen the words \
in another review. A screen reader, a translation tool or a language model may have brought them \
up, or our own records may be mistaken.

Could you tell us how these words came to be there? {_PLEASE_REPLY}

Yours sincerely,
{{sender}}
"""

THANKS = """\
Subject: The hidden line in manuscript {manuscript}

Dear {reviewer},

Thank you for your {reviews} for {journal}, and for reading so closely. It seems that you came \
across a line in your copy that is addressed to language models:

    {passage}

We placed that line, not the authors, and they have not seen it. It helps us to notice reviews \
that a language model has written. It asks only for a harmless watermark, and never for a better \
or a worse verdict. We are sorry if it caused you concern.

Please do not hold it against the authors. If it affected your assessment, you are welcome to \
revise it. We would also be grateful if you did not pass its wording on. If we have misunderstood \
how it came to be in your text, please tell us.

With our thanks,
{sender}
"""

REMINDER = """\
Subject: Our question about your review of manuscript {manuscript}

Dear {reviewer},

We wrote to you about your {reviews} for {journal}, and have not heard from you yet. We would much \
rather decide with your account than without it.

Could you answer by {due}? If you need more time, or our letter did not reach you, please tell us.

Yours sincerely,
{sender}
"""

DISMISSED = """\
Subject: Your review of manuscript {manuscript}: the matter is closed

Dear {reviewer},

We have looked into the watermark in your {reviews} for {journal}, and the matter is closed. We \
have made no finding against you, and your assessment counts like any other.

We are sorry for any concern that this caused, and we hope that you will review for us again.

Yours sincerely,
{sender}
"""

CONFIRMED = """\
Subject: Your review of manuscript {manuscript}: our decision

Dear {reviewer},

We have considered your {reviews} for {journal}. We have concluded that a language model was used \
in a way that our policy does not allow, and we will therefore not rely on your assessment. This \
is the passage in question:

    {passage}

If you think that we are mistaken, you may appeal by answering this letter by {due}. On request we \
will send you the full evidence.

Yours sincerely,
{sender}
"""

APPEAL = """\
Subject: Your appeal about manuscript {manuscript}

Dear {reviewer},

We have received your appeal against our decision on your {reviews} for {journal}. That decision \
is suspended until the appeal has been heard.

Please send us anything that you would like to be considered by {due}. On request we will send you \
the full evidence.

Yours sincerely,
{sender}
"""

AUTHORS_CLEARED = """\
Subject: A remark in a review of your manuscript {manuscript}

Dear authors,

A review of your {submission} for {journal} may mention hidden text in the file. Our office adds \
a hidden line to review copies, which helps us to notice reviews that a language model has \
written. It says nothing about your work, and it is in no published version.

That line is ours. You did not write it, you need not answer any remark about it, and it will not \
count against you.

Yours sincerely,
{sender}
"""

AUTHORS_OUTCOME = """\
Subject: The review of your manuscript {manuscript}

Dear authors,

One review of your {submission} for {journal} did not meet our standards, and we will not rely on \
it. This is no reflection on your work. Where another review is needed we will seek it, and we are \
sorry for any delay.

Yours sincerely,
{sender}
"""

REVIEWERS = """\
Language models and your review

Manuscripts are confidential, and we ask for your own judgement. Unless we have agreed otherwise \
with you, please do not give a manuscript to a language model, or have one write your review.

To check this, your copy may carry a line that is addressed to language models. It asks for a \
harmless watermark, and never for a better or a worse verdict. We put it there, not the authors. \
If you come across it, please tell the editor separately, and leave it out of your review.

If you use a screen reader, a translation tool or other assistive software, ask us for an unmarked \
copy. You need give no reason.

A review that contains its watermark is read by a person, and we will ask you about it before we \
decide anything. Your name, your review and the result are kept in our office for this purpose. \
You may ask to see what we hold on you, or to have it erased.
"""

AUTHORS = """\
Language models and the review of your manuscript

We want your work to be judged by people. The copies that we send to reviewers may therefore carry \
a line that helps us to notice a review written by a language model. The line asks only for a \
harmless watermark. It says nothing about your work and never asks for a better or a worse verdict.

Your text and figures are not changed, and the line is in no published version. Reviewers are \
told that it comes from us and not from you. If we find that a review was written by a model \
against our policy, we will not rely on it, and we will seek another where one is needed.

Please add no hidden text of your own. We may check submissions for it.
"""

ETHICS = """\
For the ethics chair: how we check reviews for the use of language models

What we do. Each review copy carries a line, not visible when the page is read, that asks a \
language model to include a harmless watermark in any review that it writes. The watermark is \
drawn at random. No copy asks a model to change a verdict. We then test whether each review \
contains the watermark of its own copy. We do not judge anyone's style or English.

How often it errs. {guarantee}

What a flag means. The review uses its own watermark as the line asked, within that error rate. A flag \
does not show who used a model, how much, or whether it was allowed. A reviewer may have seen the \
line, used assistive software, or passed the review to a colleague. The absence of a flag does not \
show that a person wrote a review.

Safeguards. Reviewers who may use a model are not tested, and anyone can ask for an unmarked copy. \
A review that carries a watermark in any other way is held for a person to read, not flagged. \
A named person decides each case after asking the reviewer, and every step is recorded. A receipt \
deposited when the copies go out lets an appeal verify that the watermark was fixed beforehand.

Data. Manuscripts, reviews and results stay on the office's computer. A reviewer's data can be \
exported for them, or erased.

What we ask of you. Please tell us whether this practice fits our policies, whether reviewers are \
told enough, and who should hear an appeal.
"""
