<?xml version="1.0" encoding="UTF-8"?>
<!-- Made up for sensevec's demo, in EuroSense's format. The sentences are model-written and
     model-labelled; none comes from EuroSense or Europarl. -->
<corpus source="made-up">
<sentence id="0">
  <text lang="de">Der Fluss trat nach dem Regen über sein schlammiges Ufer .</text>
  <text lang="en">The river rose over its muddy bank after the rain .</text>
  <annotations>
    <annotation lang="de" anchor="Ufer" lemma="Ufer">bn:00008363n</annotation>
    <annotation lang="en" anchor="bank" lemma="bank">bn:00008363n</annotation>
  </annotations>
</sentence>
<sentence id="1">
  <text lang="de">Die Bank erhöhte die Zinsen für jeden Kredit .</text>
  <text lang="en">The bank raised the interest on every loan .</text>
  <annotations>
    <annotation lang="de" anchor="Bank" lemma="Bank">bn:00008364n</annotation>
    <annotation lang="en" anchor="bank" lemma="bank">bn:00008364n</annotation>
  </annotations>
</sentence>
<sentence id="2">
  <text lang="de">Die Pflanze hat grüne Blätter und tiefe Wurzeln .</text>
  <text lang="en">The plant has green leaves and deep roots .</text>
  <annotations>
    <annotation lang="de" anchor="Pflanze" lemma="Pflanze">bn:00035324n</annotation>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00035324n</annotation>
  </annotations>
</sentence>
<sentence id="3">
  <text lang="de">Das Stahlwerk stellte Arbeiter für die Nachtschicht ein .</text>
  <text lang="en">The steel plant hired workers for the night shift .</text>
  <annotations>
    <annotation lang="de" anchor="Stahlwerk" lemma="Stahlwerk">bn:00046568n</annotation>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00046568n</annotation>
  </annotations>
</sentence>
<sentence id="4">
  <text lang="en">Willows lean from the bank into the river water .</text>
  <annotations>
    <annotation lang="en" anchor="bank" lemma="bank">bn:00008363n</annotation>
  </annotations>
</sentence>
<sentence id="5">
  <text lang="en">She keeps her savings in an account at the bank .</text>
  <annotations>
    <annotation lang="en" anchor="bank" lemma="bank">bn:00008364n</annotation>
  </annotations>
</sentence>
<sentence id="6">
  <text lang="en">Each plant grows from seeds in damp soil .</text>
  <annotations>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00035324n</annotation>
  </annotations>
</sentence>
<sentence id="7">
  <text lang="en">Engineers installed new machines at the assembly plant .</text>
  <annotations>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00046568n</annotation>
  </annotations>
</sentence>
<sentence id="8">
  <text lang="en">We fished from the grassy bank of the stream .</text>
  <annotations>
    <annotation lang="en" anchor="bank" lemma="bank">bn:00008363n</annotation>
  </annotations>
</sentence>
<sentence id="9">
  <text lang="en">The bank refused him a loan and a mortgage .</text>
  <annotations>
    <annotation lang="en" anchor="bank" lemma="bank">bn:00008364n</annotation>
  </annotations>
</sentence>
<sentence id="10">
  <text lang="en">The gardener watered the plant until its flowers opened .</text>
  <annotations>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00035324n</annotation>
  </annotations>
</sentence>
<sentence id="11">
  <text lang="en">The plant doubled its production of engines .</text>
  <annotations>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00046568n</annotation>
  </annotations>
</sentence>
<sentence id="12">
  <text lang="en">Reeds grow along the muddy bank of the river .</text>
  <annotations>
    <annotation lang="en" anchor="bank" lemma="bank">bn:00008363n</annotation>
  </annotations>
</sentence>
<sentence id="13">
  <text lang="en">Customers deposit cash at the bank each week .</text>
  <annotations>
    <annotation lang="en" anchor="bank" lemma="bank">bn:00008364n</annotation>
  </annotations>
</sentence>
<sentence id="14">
  <text lang="en">Sunlight on the leaves helps the plant grow .</text>
  <annotations>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00035324n</annotation>
  </annotations>
</sentence>
<sentence id="15">
  <text lang="en">Workers at the plant keep the machines running each shift .</text>
  <annotations>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00046568n</annotation>
  </annotations>
</sentence>
<sentence id="16">
  <text lang="en">The boat drifted to the far bank of the river .</text>
  <annotations>
    <annotation lang="en" anchor="bank" lemma="bank">bn:00008363n</annotation>
  </annotations>
</sentence>
<sentence id="17">
  <text lang="en">The bank pays interest on savings and deposits .</text>
  <annotations>
    <annotation lang="en" anchor="bank" lemma="bank">bn:00008364n</annotation>
  </annotations>
</sentence>
<sentence id="18">
  <text lang="en">This garden plant has a thick stem and yellow flowers .</text>
  <annotations>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00035324n</annotation>
  </annotations>
</sentence>
<sentence id="19">
  <text lang="en">The manufacturer will close the plant and the factory beside it .</text>
  <annotations>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00046568n</annotation>
  </annotations>
</sentence>
<sentence id="20">
  <text lang="en">Ducks nest in the reeds on the bank of the stream .</text>
  <annotations>
    <annotation lang="en" anchor="bank" lemma="bank">bn:00008363n</annotation>
  </annotations>
</sentence>
<sentence id="21">
  <text lang="en">He opened a credit account with the bank .</text>
  <annotations>
    <annotation lang="en" anchor="bank" lemma="bank">bn:00008364n</annotation>
  </annotations>
</sentence>
<sentence id="22">
  <text lang="en">The roots of the plant spread through the soil .</text>
  <annotations>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00035324n</annotation>
  </annotations>
</sentence>
<sentence id="23">
  <text lang="en">Production at the assembly plant stopped for repairs .</text>
  <annotations>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00046568n</annotation>
  </annotations>
</sentence>
<sentence id="24">
  <text lang="en">The current wore away the steep bank of the river .</text>
  <annotations>
    <annotation lang="en" anchor="bank" lemma="bank">bn:00008363n</annotation>
  </annotations>
</sentence>
<sentence id="25">
  <text lang="en">Banks lend money and charge interest on the loan .</text>
  <annotations>
    <annotation lang="en" anchor="Banks" lemma="bank">bn:00008364n</annotation>
  </annotations>
</sentence>
<sentence id="26">
  <text lang="en">Bees carry pollen between the flowers of the plant .</text>
  <annotations>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00035324n</annotation>
  </annotations>
</sentence>
<sentence id="27">
  <text lang="en">The plant makes steel parts for engines .</text>
  <annotations>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00046568n</annotation>
  </annotations>
</sentence>
<sentence id="28">
  <text lang="en">She tied the boat to a willow on the river bank .</text>
  <annotations>
    <annotation lang="en" anchor="bank" lemma="bank">bn:00008363n</annotation>
  </annotations>
</sentence>
<sentence id="29">
  <text lang="en">The bank approved the mortgage after a credit check .</text>
  <annotations>
    <annotation lang="en" anchor="bank" lemma="bank">bn:00008364n</annotation>
  </annotations>
</sentence>
<sentence id="30">
  <text lang="en">A young plant needs sunlight and rich soil .</text>
  <annotations>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00035324n</annotation>
  </annotations>
</sentence>
<sentence id="31">
  <text lang="en">Robots weld steel on the assembly line of the plant .</text>
  <annotations>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00046568n</annotation>
  </annotations>
</sentence>
<sentence id="32">
  <text lang="en">Otters slide down the muddy bank into the water .</text>
  <annotations>
    <annotation lang="en" anchor="bank" lemma="bank">bn:00008363n</annotation>
  </annotations>
</sentence>
<sentence id="33">
  <text lang="en">The cashier at the bank counted the cash deposit .</text>
  <annotations>
    <annotation lang="en" anchor="bank" lemma="bank">bn:00008364n</annotation>
  </annotations>
</sentence>
<sentence id="34">
  <text lang="en">The plant drops its seeds when the petals fall .</text>
  <annotations>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00035324n</annotation>
  </annotations>
</sentence>
<sentence id="35">
  <text lang="en">The manufacturer built a plant to raise its output .</text>
  <annotations>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00046568n</annotation>
  </annotations>
</sentence>
<sentence id="36">
  <text lang="en">Anglers fished the stream from both banks .</text>
  <annotations>
    <annotation lang="en" anchor="banks" lemma="bank">bn:00008363n</annotation>
  </annotations>
</sentence>
<sentence id="37">
  <text lang="en">Customers moved their savings to another bank .</text>
  <annotations>
    <annotation lang="en" anchor="bank" lemma="bank">bn:00008364n</annotation>
  </annotations>
</sentence>
<sentence id="38">
  <text lang="en">Green plants turn their leaves towards the sunlight .</text>
  <annotations>
    <annotation lang="en" anchor="plants" lemma="plant">bn:00035324n</annotation>
  </annotations>
</sentence>
<sentence id="39">
  <text lang="en">Engineers inspect the furnace and machines of the plant .</text>
  <annotations>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00046568n</annotation>
  </annotations>
</sentence>
<sentence id="40">
  <text lang="en">The flood left mud and reeds on the river banks .</text>
  <annotations>
    <annotation lang="en" anchor="banks" lemma="bank">bn:00008363n</annotation>
  </annotations>
</sentence>
<sentence id="41">
  <text lang="en">The bank charges fees on each credit account .</text>
  <annotations>
    <annotation lang="en" anchor="bank" lemma="bank">bn:00008364n</annotation>
  </annotations>
</sentence>
<sentence id="42">
  <text lang="en">The gardener cut the stem of the plant above the roots .</text>
  <annotations>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00035324n</annotation>
  </annotations>
</sentence>
<sentence id="43">
  <text lang="en">The foreman leads the morning shift at the plant .</text>
  <annotations>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00046568n</annotation>
  </annotations>
</sentence>
<sentence id="44">
  <text lang="en">A heron stood on the bank and watched the stream .</text>
  <annotations>
    <annotation lang="en" anchor="bank" lemma="bank">bn:00008363n</annotation>
  </annotations>
</sentence>
<sentence id="45">
  <text lang="en">We repay the mortgage loan to the bank with interest .</text>
  <annotations>
    <annotation lang="en" anchor="bank" lemma="bank">bn:00008364n</annotation>
  </annotations>
</sentence>
<sentence id="46">
  <text lang="en">Seeds from this plant sprout in the garden each spring .</text>
  <annotations>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00035324n</annotation>
  </annotations>
</sentence>
<sentence id="47">
  <text lang="en">Output from the factory and the plant fell with the repairs .</text>
  <annotations>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00046568n</annotation>
  </annotations>
</sentence>
<sentence id="48">
  <text lang="en">They swam across the river to the grassy bank .</text>
  <annotations>
    <annotation lang="en" anchor="bank" lemma="bank">bn:00008363n</annotation>
  </annotations>
</sentence>
<sentence id="49">
  <text lang="en">The bank will lend money against the savings account .</text>
  <annotations>
    <annotation lang="en" anchor="bank" lemma="bank">bn:00008364n</annotation>
  </annotations>
</sentence>
<sentence id="50">
  <text lang="en">The leaves of the plant wilt in dry soil .</text>
  <annotations>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00035324n</annotation>
  </annotations>
</sentence>
<sentence id="51">
  <text lang="en">The plant ships engines and parts to the factory .</text>
  <annotations>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00046568n</annotation>
  </annotations>
</sentence>
<sentence id="52">
  <text lang="en">Willows and reeds hold the bank against the current .</text>
  <annotations>
    <annotation lang="en" anchor="bank" lemma="bank">bn:00008363n</annotation>
  </annotations>
</sentence>
<sentence id="53">
  <text lang="en">Banks compete for deposits with higher interest .</text>
  <annotations>
    <annotation lang="en" anchor="Banks" lemma="bank">bn:00008364n</annotation>
  </annotations>
</sentence>
<sentence id="54">
  <text lang="en">Bees visit the plant when its flowers bloom .</text>
  <annotations>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00035324n</annotation>
  </annotations>
</sentence>
<sentence id="55">
  <text lang="en">Industrial plants use robots and heavy machines .</text>
  <annotations>
    <annotation lang="en" anchor="plants" lemma="plant">bn:00046568n</annotation>
  </annotations>
</sentence>
<sentence id="56">
  <text lang="en">The ferry boat leaves from the north bank of the river .</text>
  <annotations>
    <annotation lang="en" anchor="bank" lemma="bank">bn:00008363n</annotation>
  </annotations>
</sentence>
<sentence id="57">
  <text lang="en">The bank sent customers a statement of the account .</text>
  <annotations>
    <annotation lang="en" anchor="bank" lemma="bank">bn:00008364n</annotation>
  </annotations>
</sentence>
<sentence id="58">
  <text lang="en">New leaves sprout from the stem of the plant .</text>
  <annotations>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00035324n</annotation>
  </annotations>
</sentence>
<sentence id="59">
  <text lang="en">The furnace at the steel plant burns through every shift .</text>
  <annotations>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00046568n</annotation>
  </annotations>
</sentence>
<sentence id="60">
  <text lang="en">Children fished by the willows on the muddy bank .</text>
  <annotations>
    <annotation lang="en" anchor="bank" lemma="bank">bn:00008363n</annotation>
  </annotations>
</sentence>
<sentence id="61">
  <text lang="en">A cheque is paid by the bank from your account .</text>
  <annotations>
    <annotation lang="en" anchor="bank" lemma="bank">bn:00008364n</annotation>
  </annotations>
</sentence>
<sentence id="62">
  <text lang="en">The plant will bloom with red petals in the garden .</text>
  <annotations>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00035324n</annotation>
  </annotations>
</sentence>
<sentence id="63">
  <text lang="en">The foreman sent the plant workers to the assembly line .</text>
  <annotations>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00046568n</annotation>
  </annotations>
</sentence>
<sentence id="64">
  <text lang="en">The stream runs between steep grassy banks .</text>
  <annotations>
    <annotation lang="en" anchor="banks" lemma="bank">bn:00008363n</annotation>
  </annotations>
</sentence>
<sentence id="65">
  <text lang="en">The bank cut its fees on mortgage and credit .</text>
  <annotations>
    <annotation lang="en" anchor="bank" lemma="bank">bn:00008364n</annotation>
  </annotations>
</sentence>
<sentence id="66">
  <text lang="en">Pollen from one plant gives another its seeds .</text>
  <annotations>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00035324n</annotation>
  </annotations>
</sentence>
<sentence id="67">
  <text lang="en">A new industrial plant will start production of parts .</text>
  <annotations>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00046568n</annotation>
  </annotations>
</sentence>
<sentence id="68">
  <text lang="en">Ducks left the water and climbed the bank .</text>
  <annotations>
    <annotation lang="en" anchor="bank" lemma="bank">bn:00008363n</annotation>
  </annotations>
</sentence>
<sentence id="69">
  <text lang="en">She asked the bank cashier to cash a cheque .</text>
  <annotations>
    <annotation lang="en" anchor="bank" lemma="bank">bn:00008364n</annotation>
  </annotations>
</sentence>
<sentence id="70">
  <text lang="en">The gardener moved the plant and its roots to better soil .</text>
  <annotations>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00035324n</annotation>
  </annotations>
</sentence>
<sentence id="71">
  <text lang="en">Robots at the plant raised the output of engines .</text>
  <annotations>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00046568n</annotation>
  </annotations>
</sentence>
<sentence id="72">
  <text lang="en">We walked upstream along the bank of the river .</text>
  <annotations>
    <annotation lang="en" anchor="bank" lemma="bank">bn:00008363n</annotation>
  </annotations>
</sentence>
<sentence id="73">
  <text lang="en">Savings and deposits let the bank lend money .</text>
  <annotations>
    <annotation lang="en" anchor="bank" lemma="bank">bn:00008364n</annotation>
  </annotations>
</sentence>
<sentence id="74">
  <text lang="en">Without sunlight the plant loses its green leaves .</text>
  <annotations>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00035324n</annotation>
  </annotations>
</sentence>
<sentence id="75">
  <text lang="en">The manufacturer moved production to a larger plant .</text>
  <annotations>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00046568n</annotation>
  </annotations>
</sentence>
<sentence id="76">
  <text lang="en">The current carried the boat past the steep bank .</text>
  <annotations>
    <annotation lang="en" anchor="bank" lemma="bank">bn:00008363n</annotation>
  </annotations>
</sentence>
<sentence id="77">
  <text lang="en">The bank froze the account until he could repay the loan .</text>
  <annotations>
    <annotation lang="en" anchor="bank" lemma="bank">bn:00008364n</annotation>
  </annotations>
</sentence>
<sentence id="78">
  <text lang="en">Garden plants wilt if their roots stay dry .</text>
  <annotations>
    <annotation lang="en" anchor="plants" lemma="plant">bn:00035324n</annotation>
  </annotations>
</sentence>
<sentence id="79">
  <text lang="en">Factory engineers planned repairs to the plant furnace .</text>
  <annotations>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00046568n</annotation>
  </annotations>
</sentence>
<sentence id="80">
  <text lang="en">Flood water covered the grassy bank of the stream .</text>
  <annotations>
    <annotation lang="en" anchor="bank" lemma="bank">bn:00008363n</annotation>
  </annotations>
</sentence>
<sentence id="81">
  <text lang="en">Customers borrow money from the bank on credit .</text>
  <annotations>
    <annotation lang="en" anchor="bank" lemma="bank">bn:00008364n</annotation>
  </annotations>
</sentence>
<sentence id="82">
  <text lang="en">The petals of the plant hold pollen for the bees .</text>
  <annotations>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00035324n</annotation>
  </annotations>
</sentence>
<sentence id="83">
  <text lang="en">The plant runs three shifts on its assembly line .</text>
  <annotations>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00046568n</annotation>
  </annotations>
</sentence>
<sentence id="84">
  <text lang="en">Otters hunt in the reeds under the river bank .</text>
  <annotations>
    <annotation lang="en" anchor="bank" lemma="bank">bn:00008363n</annotation>
  </annotations>
</sentence>
<sentence id="85">
  <text lang="en">The bank took a deposit before it gave the mortgage .</text>
  <annotations>
    <annotation lang="en" anchor="bank" lemma="bank">bn:00008364n</annotation>
  </annotations>
</sentence>
<sentence id="86">
  <text lang="en">A climbing plant winds its stem round other flowers .</text>
  <annotations>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00035324n</annotation>
  </annotations>
</sentence>
<sentence id="87">
  <text lang="en">Machines at the industrial plant press steel parts .</text>
  <annotations>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00046568n</annotation>
  </annotations>
</sentence>
<sentence id="88">
  <text lang="en">The heron flew upstream to the muddy bank .</text>
  <annotations>
    <annotation lang="en" anchor="bank" lemma="bank">bn:00008363n</annotation>
  </annotations>
</sentence>
<sentence id="89">
  <text lang="en">They borrow from one bank to repay another loan .</text>
  <annotations>
    <annotation lang="en" anchor="bank" lemma="bank">bn:00008364n</annotation>
  </annotations>
</sentence>
<sentence id="90">
  <text lang="en">The plant grows green leaves before it can bloom .</text>
  <annotations>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00035324n</annotation>
  </annotations>
</sentence>
<sentence id="91">
  <text lang="en">The foreman checks production and output at the plant .</text>
  <annotations>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00046568n</annotation>
  </annotations>
</sentence>
<sentence id="92">
  <text lang="en">Anglers sat on the bank while the ducks swam upstream .</text>
  <annotations>
    <annotation lang="en" anchor="bank" lemma="bank">bn:00008363n</annotation>
  </annotations>
</sentence>
<sentence id="93">
  <text lang="en">The cashier said the bank adds fees to each cheque .</text>
  <annotations>
    <annotation lang="en" anchor="bank" lemma="bank">bn:00008364n</annotation>
  </annotations>
</sentence>
<sentence id="94">
  <text lang="en">We sowed seeds and each plant began to sprout .</text>
  <annotations>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00035324n</annotation>
  </annotations>
</sentence>
<sentence id="95">
  <text lang="en">The manufacturer sold the plant with its robots and machines .</text>
  <annotations>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00046568n</annotation>
  </annotations>
</sentence>
<sentence id="96">
  <text lang="en">The ferry crossed the current from bank to shore .</text>
  <annotations>
    <annotation lang="en" anchor="bank" lemma="bank">bn:00008363n</annotation>
  </annotations>
</sentence>
<sentence id="97">
  <text lang="en">Interest on savings at the bank is paid in cash .</text>
  <annotations>
    <annotation lang="en" anchor="bank" lemma="bank">bn:00008364n</annotation>
  </annotations>
</sentence>
<sentence id="98">
  <text lang="en">The garden soil feeds the plant through its roots .</text>
  <annotations>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00035324n</annotation>
  </annotations>
</sentence>
<sentence id="99">
  <text lang="en">Engineers turned the old factory into an assembly plant .</text>
  <annotations>
    <annotation lang="en" anchor="plant" lemma="plant">bn:00046568n</annotation>
  </annotations>
</sentence>
</corpus>
