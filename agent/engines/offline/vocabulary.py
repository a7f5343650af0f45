"""Plain English words, so that they are taken neither for towns nor for requests that were missed."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Grammar, politeness and talk about planning. What is made only of these asks for nothing.
FILLER = _words("""
    a an the this that these those some any all both each every other another such same own either neither i
    me my mine we us our ours you your they them their he him his she her it its myself ourselves i'm i'd
    i'll i've we're we'd we'll we've you're it's that's there's let's what's don't doesn't won't can't isn't
    aren't am is are was were be been being have has had having do does did doing done will would shall
    should can could may might must and or but so as if then than also too plus nor not no yes yet because
    since while when where which who what how why whether though although however there here of to in on at
    by for from with within without into onto over under about around between through throughout during
    across along among after before until till up down out off away back via per towards toward like just
    only very really quite rather pretty much many more most less least few little bit lot lots well even
    still now again instead actually maybe perhaps probably possibly ideally preferably hopefully definitely
    absolutely mostly mainly especially particularly specifically approximately roughly exactly currently
    already additionally furthermore moreover lastly finally first next later soon always ever else etc
    please kindly thanks thank hi hello hey ok okay oh um sure sorry wait yeah yep right good great nice
    lovely fun wonderful amazing awesome best perfect ideal fine cool decent suitable appropriate possible
    able available short quick long big small new full whole entire complete total overall detailed
    comprehensive specific particular special different distinct separate unique various diverse several
    certain important essential crucial vital imperative necessary mandatory key main upcoming help helping
    assist assistance plan plans planned planning create creating craft crafting make makes making made
    build design designing devise devising draft drafting develop formulate generate prepare provide
    providing organise organize organising organizing arrange arranging curate construct compile put putting
    together sort set map outline outlined suggest suggestions recommend recommendations propose find
    finding search searching look looking show tell give get gets getting got book booking reserve
    reservation reservations buy purchase need needs needed needing want wants wanted wanting wanna gonna
    wish wishes hope hoping intend intends intending intended aim aiming expect expecting think thinking
    consider considering fancy love loves loving enjoy enjoys enjoying prefer prefers preferred preferring
    preference preferences keen fond eager interested interest interests excited appreciate appreciated
    request require requires required requiring requirement requirements seek seeking desire ensure ensuring
    note keep keeping mind remember take takes taking try trying use using let know say said mean meant trip
    trips travel travels traveling travelling traveled travelled journey journeys vacation holiday holidays
    getaway break escape adventure tour touring itinerary schedule scheduled route go goes going gone come
    coming head heads heading headed leave leaves leaving depart departs departing departure start starts
    starting begin begins beginning commence commences commencing originate originates originating setting
    embark embarking end ends ending finish finishing conclude concludes concluding return returns returning
    arrive arrives arriving arrival fly flies flying flight flights plane ticket tickets seat seats airline
    airlines visit visits visiting explore explores exploring see seeing experience experiences experiencing
    discover venture venturing spend spending stay stays staying stop stops stopping cover covers covering
    encompass encompassing include includes including included involve involves involving span spans
    spanning last lasts lasting run runs running occur happen happening consist consists consisting
    comprising featuring accommodate accommodating cater catering suit suits fit fits work works working
    allow allows allowing allowed permit permits permitted offer offers bring bringing accompanied
    accompanying change changed switch update adjust raise lower increase reduce cut add move live living
    based located allocated allotted allocate limited capped aside exceed exceeding afford cost costs
    expense expenses budget budgeted price money amount limit maximum max destination destinations origin
    place places location city cities town towns state area home date dates day days night nights week month
    year time times duration period length person people group party traveler traveller travelers travellers
    individual individuals accommodation accommodations lodging lodgings hotel hotels room rooms house rule
    rules restriction restrictions constraint constraints transport transportation mode modes means method
    option options choice choices type types kind kinds style variety range mix blend selection regard
    regards regarding concerning concerned respect terms far comes case matter way thing things something
    anything everything somewhere anywhere stuff one ones idea ideas details meal meals dining dine eat
    eating cuisine cuisines culinary dishes taste tasting sample savor savour indulge open friendly local
    round roundtrip sights sightseeing attractions attraction activities opportunity chance course point
    order purpose sounds feel guys someone everyone other's privacy sometime someday she's he's they're
    anniversary birthday extend shorten join joining celebrate celebrating treat ready went stayed left flew
    came took raised added moved upgrade downgrade shouldn't wouldn't couldn't bound reach reaching proceed
    proceeding kick kicking interesting dream dreaming family happy glad afraid unfortunately anyway
    basically totally honestly yourself mid comfort comfortable pay paying fans fan lovers lover enthusiasts
    check hmm reside
""")

# Words that do ask for something, but are no place however many villages bear the name.
_EVERYDAY = _words("""
    beach beaches sea coast island islands mountain mountains lake river park garden market museum church
    castle palace temple tower bridge square old centre center central downtown north south east west
    airport station port harbour harbor bay valley country countryside world abroad overseas sun sunny
    sunshine snow warm hot cold rain weather summer winter spring autumn fall morning afternoon evening noon
    midnight today tomorrow weekend early late mid middle january february march april june july august
    september october november december monday tuesday wednesday thursday friday saturday sunday two three
    four five six seven eight nine ten second third half relax rest sleep swim walk hike ski surf dive shop
    drink dance drive ride sail meet attend celebrate learn watch play read call ask talk pack rent hire
    cancel skip drop remove avoid choose pick save sell send share sit stand wear write cheap cheaper
    expensive free rich poor safe quiet busy happy romantic family friend friends wife husband partner kid
    kids child children baby son daughter mum mom dad mother father parents sister brother man men woman
    women boy girl dog cat wedding birthday anniversary honeymoon conference business school college
    university office bank bar pub club restaurant breakfast lunch dinner food wine beer coffee tea pizza
    car bus train boat ferry bike taxi air land road street class economy deal sale visa golf tennis art
    music history nature culture view pool spa star stars bed mind general advance particular fact mine none
    nothing nowhere whatever paradise heaven liberty union independence enterprise delta united american
    southwest joke story song news game phone name number life nicer closer nearer faster slower shorter
    longer bigger fancier quieter warmer surprise luck real normal royal grand golden green blue red white
    black high low top near nearby close
""")
ORDINARY = FILLER | _EVERYDAY

# Well-known places that are also words or first names: places only where the sentence has room for one.
AMBIGUOUS = _words("""
    nice split reading bath mobile buffalo phoenix orange cork derby hull turkey china chile jersey jordan
    chad georgia victoria charlotte florence sofia sydney austin madison lincoln eugene nancy regina male
    tours angers lens sandwich providence concord aurora flint boulder billings sale march hope deal wells
""")
