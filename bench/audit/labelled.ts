/**
 * Claims that a model wrote in its own words after reading each source's opening, and labelled itself.
 * Each row has a page's id or a document's name, a claim that the source supports, and one that it does not.
 */
export const LABELLED: [source: string, supported: string, unsupported: string][] = [
  [
    '08f79376',
    'Larry Ogunjobi was banned for a game after he pushed Mason Rudolph over.',
    'The league let both teams off without a fine.',
  ],
  ['374ac9a5', 'Emirates has agreed to buy 30 Dreamliners from Boeing.', 'Emirates raised its order for the 777x.'],
  [
    '374ac9a5',
    'Engine trouble has held up the 777 programme.',
    'A strike by machinists has held up the 777 programme.',
  ],
  [
    '3f65af7b',
    'New Jersey never agreed on a slogan for the state.',
    'South Dakota’s slogan went unnoticed on social media.',
  ],
  [
    '624fcd90',
    'The Hong Kong protests started over a proposed extradition law.',
    'The protests died down once the bill was withdrawn.',
  ],
  [
    '70cb2d5b',
    'Big Machine says that Taylor Swift may perform her older songs at the awards.',
    'Taylor Swift has bought back the rights to her early albums.',
  ],
  [
    '7dfc3e35',
    'James Van Der Beek went out of the dance contest after a close vote against Ally Brooke.',
    'James Van Der Beek left the dance contest with a knee injury.',
  ],
  [
    '851498a2',
    'John M. Ford is the author of the novel The Dragon Waiting.',
    'John M. Ford is among the best-known living writers of fantasy.',
  ],
  [
    '8b194530',
    'A man in China caught bubonic plague after eating a rabbit that he had hunted.',
    'The hunter died of the plague before he reached a hospital.',
  ],
  [
    '8b194530',
    'Officials put 28 of the hunter’s close contacts in quarantine.',
    'Officials have banned the hunting of rabbits across Inner Mongolia.',
  ],
  [
    '9e8c9f08',
    'After a trip to the border, David McKinley called for more patrol agents.',
    'David McKinley argued that the border already has too many agents.',
  ],
  [
    'ac1bfdd4',
    'Michael McDonald is rejoining the Doobie Brothers for an anniversary tour.',
    'The Doobie Brothers’ anniversary tour will end in London.',
  ],
  [
    'b6906ca0',
    'Trump’s use of tariffs departs from a long American preference for free trade.',
    'Trump told the rally that his tariffs had been a mistake.',
  ],
  [
    'c13b9c0e',
    'Michelle Hege heads a Spokane agency that made a campaign against opioids.',
    'Michelle Hege’s agency designed South Dakota’s meth campaign.',
  ],
  [
    'twocol-dpr.pdf',
    'Dense retrieval beat BM25 at finding passages for open-domain questions.',
    'The dense retriever was tested chiefly on Japanese legal contracts.',
  ],
  [
    'paper-autogen.docx',
    'AutoGen lets developers build applications from agents that talk to one another.',
    'AutoGen is a proprietary product whose source code is closed.',
  ],
  [
    'paper-autogen.docx',
    'The behaviour of AutoGen’s agents can be programmed in plain language as well as in code.',
    'AutoGen’s agents cannot take any input from people.',
  ],
  [
    'gravity-hill.md',
    'A hidden horizon is the main cause of the illusion at a gravity hill.',
    'Deposits of magnetic ore pull cars up gravity hills.',
  ],
  [
    'gravity-hill.md',
    'Italian researchers found that trees and signs can mislead people who cannot see the horizon.',
    'Children are immune to the illusion of a gravity hill.',
  ],
  [
    'wikipedia-flag-day.html',
    'Canada marks the adoption of its flag every year on February 15.',
    'Flag Day is a public holiday throughout Canada.',
  ],
]
